"""Trying to break a game: best replies, and a league of them."""
