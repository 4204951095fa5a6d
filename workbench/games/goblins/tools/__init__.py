"""The adventure site, the studies and the lesson. They are loaded only when they are used."""
