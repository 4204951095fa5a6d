"""What games share: grids, decks, dice pools and their drawings."""
