"""The server at which people play together, and a teacher runs a class."""
