"""A table of cards as a rule: its columns, its cells, and the spreadsheet that it comes from."""
