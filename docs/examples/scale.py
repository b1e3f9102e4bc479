def scale(A, k):
    return k * A.sum(axis=0)
