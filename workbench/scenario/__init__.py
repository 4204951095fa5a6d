"""Scenarios: notebooks that answer one design question, as a test and as a report."""
