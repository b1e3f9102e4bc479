import numpy as np


def compute_cost(X, y, theta):
    return np.mean((X @ theta - y) ** 2) / 2
