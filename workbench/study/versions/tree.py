"""A design's versions as rows of a tree: each follows its parent, and older branches step aside."""

from collections.abc import Mapping
from typing import NamedTuple

from workbench.study.changes import changes_between
from workbench.study.text import listed
from workbench.study.versions.version_file import Version


class Row(NamedTuple):
    version: Version
    lane: int
    parent_lane: int | None
    has_children: bool
    changes: str
    """Since its parent, in brief."""

    @property
    def text(self) -> str:
        beside = self.parent_lane or 0
        return "│ " * beside + "├─" * (self.lane > beside) + f"● {self.version.name}"


def rows_of(versions: Mapping[str, Version]) -> list[Row]:
    children: dict[str | None, list[Version]] = {}
    for version in versions.values():
        children.setdefault(version.parent, []).append(version)
    rows: dict[str, Row] = {}
    for root in (*children.get(None, []), *versions.values()):  # edited parents may form a circle
        waiting: list[tuple[Version, int, int | None]] = [(root, 0, None)]
        while waiting:
            version, lane, parent_lane = waiting.pop()
            if version.name not in rows:
                own = children.get(version.name, [])[::-1]
                changes = _changes(version, versions)
                rows[version.name] = Row(version, lane, parent_lane, bool(own), changes)
                waiting += [(child, lane + (child is not own[0]), lane) for child in own]
    return list(rows.values())


def _changes(version: Version, versions: Mapping[str, Version]) -> str:
    if version.parent is None:
        return ""
    changes = changes_between(versions[version.parent]._outline, version._outline)
    return listed([change.brief for change in changes], 4)


def line_to(name: str, versions: Mapping[str, Version]) -> list[Version]:
    """A version and its forebears, the oldest first."""
    line = [versions[name]]
    while (parent := line[-1].parent) and len(line) < len(versions):
        line.append(versions[parent])
    return line[::-1]
