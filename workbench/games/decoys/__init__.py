"""Decoys: hide a Spy among look-alike pieces; run it round three objectives, or catch theirs."""
