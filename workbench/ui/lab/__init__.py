"""`wb.lab`: rule controls, live figures and studies."""
