"""The Resistance: rebels send teams on missions, and the spies among them make missions fail."""
