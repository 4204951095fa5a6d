"""Measuring games: simulation, estimates and comparisons."""
