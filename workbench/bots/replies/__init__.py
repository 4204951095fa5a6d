"""Playing and training one seat against a fixed rival."""
