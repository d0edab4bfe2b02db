import os
import random
import time


def play(genes, seed):
    time.sleep(float(os.environ.get("BOWL_SECONDS", 0)))
    return -(genes["x"] - 1) ** 2 - (genes["y"] + 2) ** 2


def noisy(genes, seed):
    return play(genes, seed) + random.random()
