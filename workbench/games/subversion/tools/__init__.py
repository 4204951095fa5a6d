"""The map editor and the lesson. They are loaded only when they are used."""
