"""Herotable: both sides write orders at once, then watch them play out on a chessboard."""
