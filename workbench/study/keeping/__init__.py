"""Keeping an experiment: scenario notebooks, and their baseline files."""
