import numpy as np
from cost import compute_cost


def normalize(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma


def gradient_descent(X, y, theta, alpha, num_iters):
    history = np.zeros(num_iters)
    for i in range(num_iters):
        theta = theta - alpha / len(y) * X.T @ (X @ theta - y)
        history[i] = compute_cost(X, y, theta)
    return theta, history
