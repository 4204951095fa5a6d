"""A package, or the `tests` that the bench extra installs would be imported in its place."""
