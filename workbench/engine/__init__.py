"""Games, matches, state, dice, compiling, scenes and stored files."""
