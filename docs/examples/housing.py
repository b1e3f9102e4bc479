"""The commands of the course notes, as a script: the Python version of octave_ref/housing.m."""

from pathlib import Path

import numpy as np


def compute_cost(x, y, theta):
    errors = x @ theta - y
    return errors @ errors / (2 * len(y))


def mean_normalization(x):
    mu = x.mean(axis=0)
    sigma = x.std(axis=0, ddof=1)  # Octave's std divides by m - 1
    return (x - mu) / sigma, mu, sigma


def gradient_descent(x, y, theta, alpha, iterations):
    history = np.zeros(iterations)
    for i in range(iterations):
        theta = theta - alpha * x.T @ (x @ theta - y) / len(y)
        history[i] = compute_cost(x, y, theta)
    return theta, history


data = np.loadtxt(Path(__file__).parent / "../../data/ex1data2.txt", delimiter=",")
m, n = data.shape
x = data[:, :-1]
y = data[:, -1]

theta = np.zeros(n)
print("cost before:", compute_cost(np.column_stack([np.ones(m), x]), y, theta))

x, mu, sigma = mean_normalization(x)
x = np.column_stack([np.ones(m), x])  # add x0 = 1
alpha = 0.01
iterations = 1500
theta, _ = gradient_descent(x, y, theta, alpha, iterations)
print("theta:", theta)
print("cost after:", compute_cost(x, y, theta))
