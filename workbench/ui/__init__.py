"""Boards, charts, editors and the lab: everything that shows in a notebook or a report."""
