"""What rules are written with: records, moves, dice, rule values and the log."""
