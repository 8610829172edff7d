"""Variants of XCS whose methods Numba compiles into the engine."""
