"""The commands of the course notes, as a script: the Python version of octave_ref/housing.m."""

from pathlib import Path

import numpy as np


def compute_cost(x, y, theta):
    errors = x @ theta - y
    return errors @ errors / (2 * len(y))


def gradient_descent(x, y, theta, alpha, iterations):
    for _ in range(iterations):
        theta = theta - alpha * x.T @ (x @ theta - y) / len(y)
    return theta


data = np.loadtxt(Path(__file__).parent / "../../data/ex1data2.txt", delimiter=",")
x = data[:, :-1]
y = data[:, -1]
m, n = data.shape

theta = np.zeros(n)
print("cost before:", compute_cost(np.column_stack([np.ones(m), x]), y, theta))

mu = x.mean(axis=0)
sigma = x.std(axis=0, ddof=1)  # Octave's std divides by m - 1
x = np.column_stack([np.ones(m), (x - mu) / sigma])  # add x0 = 1
alpha = 0.01
iterations = 1500
theta = gradient_descent(x, y, theta, alpha, iterations)
print("theta:", theta)
print("cost after:", compute_cost(x, y, theta))
