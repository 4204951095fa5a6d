"""Working on Python functions: following, freezing, hashing and writing out what they use."""
