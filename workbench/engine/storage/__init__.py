"""Reading and saving files, and the formats of rules and replays."""
