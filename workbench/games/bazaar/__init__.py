"""Bazaar: a deck-builder whose cards are a spreadsheet."""
