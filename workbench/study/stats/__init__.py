"""Statistics on plain arrays: intervals, and the digits that they support."""
