"""What the lessons import: exercises that check themselves."""

from workbench.course.marking import check, hint, reveal

__all__ = ["check", "hint", "reveal"]
