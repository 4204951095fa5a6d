"""`wb.skill`: bots against each other."""
