"""`wb.check`: the conformance suite that every game passes."""
