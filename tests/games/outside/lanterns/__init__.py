"""A game in a package of its own, with every kind of tool. It uses only public names."""
