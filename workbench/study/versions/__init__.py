"""A design: a folder that keeps each version of a game, with what was measured of it."""
