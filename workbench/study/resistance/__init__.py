"""Real games of The Resistance: reading logs, replaying them, and setting bots beside them."""
