"""What `workbench new --cards` lays out."""
