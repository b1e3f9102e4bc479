import numpy as np
from scipy.optimize import minimize


def class_cost(w, X, is_in, lam):
    z = X @ w
    return np.sum(np.logaddexp(0, z) - is_in * z) + lam / 2 * w @ w


def train_classes(X, y, num_classes, lam):
    X = np.c_[np.ones(len(X)), X]
    start = np.zeros(X.shape[1])
    return np.array([minimize(class_cost, start, (X, y == c, lam)).x for c in range(num_classes)])


def predict_class(W, X):
    return np.argmax(W[:, 0] + X @ W[:, 1:].T, axis=1)
