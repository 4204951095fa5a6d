"""What a class hands in: games that people played, and variants that they designed."""
