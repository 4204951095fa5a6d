"""The Analogue Goblin-Tribe Simulator."""
