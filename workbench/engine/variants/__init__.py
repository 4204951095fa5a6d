"""What a variant changes in a game's code, and the game that results."""
