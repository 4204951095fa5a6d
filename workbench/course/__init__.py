"""What the lessons import: exercises that check themselves."""

from workbench.course.exercise import Wrong, lesson, with_hints
from workbench.course.marking import check, hint, reveal

__all__ = ["Wrong", "check", "hint", "lesson", "reveal", "with_hints"]
