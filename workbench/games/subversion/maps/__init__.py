"""Subversion's maps: reading, writing, generating, and each as a networkx graph."""

from workbench.games.subversion.maps.files import load, save
from workbench.games.subversion.maps.generator import generate
from workbench.games.subversion.maps.graph import features, map_graph
from workbench.games.subversion.maps.model import HexMap

__all__ = ["HexMap", "features", "generate", "load", "map_graph", "save"]
