"""Ready parts for games. The manual's page on parts lists what is public."""
