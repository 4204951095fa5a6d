"""The map editor of Subversion."""
