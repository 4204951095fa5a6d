"""Words and colours. A theme changes no rule, and no move's name."""

from typing import NamedTuple

from workbench.games.subversion.maps.drawing import TINT


class Theme(NamedTuple):
    node: str
    programs: str
    line: str
    attacks: str
    takes: str
    tint: str
    """The colour of the tracks. Seats keep theirs, as in every chart."""


THEMES = {
    "hacking": Theme("node", "programs", "line", "attacks", "subverts", TINT),
    "rumours": Theme("dignitary", "staff", "chain of gossip", "gossips to", "wins over", "#b0789b"),
    "mind-control": Theme("mind", "thoughts", "tendril", "probes", "enthrals", "#8574c4"),
    "nations": Theme("city", "troops", "column", "besieges", "conquers", "#9a8a4a"),
}
