"""The importer of real games, and the lesson. They are loaded only when they are used."""
