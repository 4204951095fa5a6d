"""What games gave: their table, their figures, and the results file."""
