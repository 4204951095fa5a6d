"""The layout painter and the lesson. They are loaded only when they are used."""
