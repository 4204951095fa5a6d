"""Named moves, questions and declared secrets, lowered to numbered moves and plain state."""
