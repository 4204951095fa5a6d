"""What every screen is built from: documents, their drafts and files, and tabs."""
