"""The bots that play any game, and the loop that plays games between bots."""
