"""Training a bot by self-play. `docs/architecture.md` has the method."""
