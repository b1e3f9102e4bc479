"""The alternative to `pyport fit`: loadtxt, and gradient descent as NumPy users write it."""

import sys

import numpy as np


def descend(x, y, alpha=0.01, iterations=1500):
    x = np.column_stack([np.ones(len(y)), (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)])
    theta, J_history, error = np.zeros(x.shape[1]), np.zeros(iterations), -y
    for i in range(iterations):
        theta -= alpha / len(y) * (x.T @ error)
        error = x @ theta - y
        J_history[i] = error @ error / (2 * len(y))
    return theta, J_history


if __name__ == "__main__":
    table = np.loadtxt(sys.argv[1], delimiter=",")
    print(descend(table[:, :-1], table[:, -1])[0])
