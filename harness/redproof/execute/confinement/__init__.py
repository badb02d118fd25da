"""Keeps a mutant from writing or connecting where the unchanged suite did not.

All but `effects` runs beside or inside the tests, so it needs only the standard library of Python 3.10.
"""
