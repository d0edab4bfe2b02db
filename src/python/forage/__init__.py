"""Evolve the inputs of a Python function, with checkpoints, on every core.

The program `forage` does the work; this package starts it and reads what it stored.
"""
from ._program import BadInput, Error
from ._results import Best, Population, Run, Sweep, load
from ._start import run, sweep

__all__ = ["BadInput", "Best", "Error", "Population", "Run", "Sweep", "load", "run", "sweep"]
