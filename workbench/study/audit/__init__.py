"""`wb.audit`: a health check of a game's design. docs/audit.md defines each finding."""
