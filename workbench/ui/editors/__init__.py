"""Editors for the rules that are data, such as maps. A game names them in `editors`."""
