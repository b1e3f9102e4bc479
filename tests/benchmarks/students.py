"""A class of any size. Each student has the three functions, and every other one has a fault."""

import random
from pathlib import Path

STYLES = {
    "computeCostMulti": [
        """
def compute_cost(X, y, theta):
    errors = X @ theta - y
    return np.sum(errors ** 2) / (2 * len(y))
""",
        """
def computeCostMulti(X, y, theta):
    m = len(y)
    total = 0
    for i in range(m):
        total += (np.dot(X[i], theta) - y[i]) ** 2
    return total / (2 * m)
""",
    ],
    "gradientDescentMulti": [
        """
def gradient_descent(X, y, theta, alpha, num_iters):
    m = len(y)
    J_history = np.zeros(num_iters)
    for i in range(num_iters):
        theta = theta - alpha / m * X.T @ (X @ theta - y)
        J_history[i] = np.sum((X @ theta - y) ** 2) / (2 * m)
    return theta, J_history
""",
        """
def gradientDescentMulti(X, y, theta, alpha, iterations):
    m = y.size
    costs = []
    for _ in range(iterations):
        gradient = np.dot(X.T, np.dot(X, theta) - y) / m
        theta = theta - alpha * gradient
        errors = np.dot(X, theta) - y
        costs.append(np.sum(np.square(errors)) / (2 * m))
    return theta, costs
""",
    ],
    "meanNormalization": [
        """
def feature_normalize(X):
    mu = np.mean(X, axis=0)
    sigma = np.std(X, axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma
""",
        """
def meanNormalization(x):
    mu, sigma = x.mean(axis=0), x.std(axis=0, ddof=1)
    x_normal = (x - mu) / sigma
    return x_normal, mu, sigma
""",
    ],
}
FAULTS = {
    "computeCostMulti": [("(2 * ", "(1 * "), ("** 2", "* 2")],
    "gradientDescentMulti": [("theta - alpha", "theta + alpha"), ("(2 * m)", "m")],
    "meanNormalization": [(", ddof=1", ""), ("- mu", "+ mu")],
}


def write_class(folder, count):
    """The students' folders."""
    draw = random.Random(0)
    homes = [Path(folder, f"student-{k}") for k in range(count)]
    for k, home in enumerate(homes):
        home.mkdir(parents=True)
        faulty = draw.choice(list(FAULTS)) if k % 2 else None
        for name, styles in STYLES.items():
            text = draw.choice(styles)
            if name == faulty:
                text = text.replace(*draw.choice(FAULTS[name]))
            (home / f"{name}.py").write_text(f"# {home.name}\nimport numpy as np\n{text}")
    return homes
