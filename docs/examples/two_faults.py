def normalize(X):
    mu = X.mean(axis=0)
    sigma = X.std(axis=0)
    X -= mu
    return X / sigma, mu, sigma
