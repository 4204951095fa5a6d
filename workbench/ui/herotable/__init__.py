"""Herotable's battle editor and bout calculator."""
