"""Importing and exporting logs of games that people played."""
