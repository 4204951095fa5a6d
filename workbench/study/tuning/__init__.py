"""Varying a game's values: `wb.sweep`, `wb.rank_rules` and `wb.tune`."""
