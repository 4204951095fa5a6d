"""`wb.play`: the live board."""
