"""Comparisons: of two variants, of many, at each value of a rule, and change by change."""
