"""The battle editor, bout calculator, report and lesson, loaded only when they are used."""
