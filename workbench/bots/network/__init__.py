"""A trained bot: what its network reads, its weights, its name and its file."""
