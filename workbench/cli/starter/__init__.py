"""What `workbench new` lays out."""
