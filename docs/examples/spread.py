import numpy as np

A = np.array([[1, 2], [3, 5], [4, 9]])
middle = A.mean(axis=0)
spread = A.std(axis=0)
print(spread)
