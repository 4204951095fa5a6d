"""Scenes, their colours, and the SVG that shows them."""
