"""Subversion: run lines of programs across a hex map, to drain and take nodes."""
