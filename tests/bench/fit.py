"""Fits scikit-learn's Gaussian process to a track, for comparison in fit.c.

Usage: fit.py FILE VARIANCE LENGTH NOISE

FILE has rows of t,x,y. Even rows are fitted, starting from the kernel given, and odd rows are held
out. It prints the processor seconds, the log marginal likelihood and the held-out error.
"""
import sys
import time

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

RUNS = 3


def main(path: str, variance: float, length: float, noise: float) -> None:
    rows = np.loadtxt(path, delimiter=",")
    rows[:, 1:] -= rows[::2, 1:].mean(axis=0)
    fitted, held_out = rows[::2], rows[1::2]
    peer = GaussianProcessRegressor(ConstantKernel(variance) * RBF(length) + WhiteKernel(noise))
    seconds = []
    for _ in range(RUNS):
        start = time.process_time()
        peer.fit(fitted[:, :1], fitted[:, 1:])
        seconds.append(time.process_time() - start)
    misses = np.linalg.norm(peer.predict(held_out[:, :1]) - held_out[:, 1:], axis=1)
    print(min(seconds), peer.log_marginal_likelihood_value_, misses.mean())


if __name__ == "__main__":
    main(sys.argv[1], *map(float, sys.argv[2:]))
