"""What the lessons import: exercises that check themselves."""

from workbench.course.exercise import Exercise, Wrong, lesson
from workbench.course.marking import check, hint, reveal

__all__ = ["Exercise", "Wrong", "check", "hint", "lesson", "reveal"]
