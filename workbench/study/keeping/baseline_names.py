"""What a baseline calls a figure: its key, which stays when its label is reworded."""

from typing import NamedTuple

from workbench.study.estimate import Estimate
from workbench.study.results.outcome import seat_ways, ways


class Names(NamedTuple):
    shown: str
    stored: str
    labelled: str | None
    """Its name in a baseline that goes by labels, as those of 0.1.0 do. None if it had none."""

    @classmethod
    def chosen(cls, name: str) -> "Names":
        return cls(name, name, name)

    @classmethod
    def of(cls, name: str, figure: Estimate) -> "Names":
        """From a name that Workbench made up, which ends with the figure's label."""
        if not figure.key or not name.endswith(figure.name):
            return cls.chosen(name)
        start, label = name.removesuffix(figure.name), _first_label(figure)
        return cls(start + figure.label, start + figure.key, label and start + label)


def _first_label(figure: Estimate) -> str | None:
    about = figure.source
    if about is None:  # people's games, which had no row for draws
        is_new = figure.name == "Games won" or not figure.key.startswith(
            ("won_", "ending_", "length")
        )
        return None if is_new else figure.name
    labels = {way.key: None for way in ways(about)} | {w.key: w.label for w in seat_ways(about)}
    return (labels | {ways(about)[-1].key: "Draws"}).get(figure.key, figure.name)
