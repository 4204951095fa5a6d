"""What designers ask of any game: its moves, its leads, its openings, and a typical game."""
