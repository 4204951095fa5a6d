"""The version of Workbench, which every stored result names."""

VERSION = "0.1.0"
