"""Cards from a table: editing them in the lab, printing them, and exporting them."""
