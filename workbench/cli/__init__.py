"""The `workbench` command. Each command has a module, and main.py lists them."""
