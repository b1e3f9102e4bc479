"""The notes' commands, from the raw table to the final cost: the port of wholeChain.m."""

import numpy as np

from pyport.regression import Array, computeCostMulti, gradientDescentMulti, meanNormalization


def wholeChain(
    x: Array, y: Array, alpha: float, iterations: int
) -> tuple[Array, Array, float, Array, Array, Array]:
    x_normal, mu, sigma = meanNormalization(x)
    x = np.column_stack([np.ones(len(y)), x_normal])
    theta, J_history = gradientDescentMulti(x, y, np.zeros(x.shape[1]), alpha, iterations)
    cost = computeCostMulti(x, y, theta)
    return theta, J_history, cost, mu, sigma, x_normal
