"""What each kind of link shows, and what may be done there."""
