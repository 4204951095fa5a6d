"""How a view that was frozen reads in today's fields."""

from workbench.parts.hexes import EDGE_NAMES


def _members(bits):
    return [member for member in range(bits.bit_length()) if bits >> member & 1]


def _goblins(now, then):
    del then["step"], then["trouble"]["asked"]
    if then["over"]:
        then["stage"] = now["stage"]


def _decoys(now, then):
    then["numbered"] = [*map(_members, then["numbered"])]
    for side, side_now in zip(then["sides"], now["sides"], strict=True):
        side["captured"] = _members(side["captured"])
        for piece, piece_now in zip(side["pieces"], side_now["pieces"], strict=True):
            piece["rested"] = _members(piece["rested"])
            if piece["role"] == "decoy" and side["pieces"][0]["role"] == "unknown":
                piece["role"] = piece_now["role"]  # a place that holds no piece


def _resistance(now, then):
    del then["waiting"], then["draws_left"]
    for name in ("spies", "team", "ayes", "saboteurs", "open_voters"):
        then[name] = _members(then[name])
    for name in ("sees", "accused", "vouched", "face_up"):
        then[name] = [*map(_members, then[name])]
    if then["over"] and then["phase"] != "guessing":
        then["phase"] = now["phase"]
    while "unknown" in then["roles"] and then["roles"][-1] == "rebel" != now["roles"][-1]:
        del then["roles"][-1], now["roles"][-1]  # a seat that the table does not have


def _subversion(_now, then):
    edges = [name.lower() for name in EDGE_NAMES]
    del then["lines"][then.pop("line_count") :], then["units_left"]
    for node in then["nodes"]:
        node["edges_in_use"] = [edges[edge] for edge in _members(node["edges_in_use"])]
    for line in then["lines"]:
        line.update({end: edges[line[end]] for end in ("source_edge", "target_edge")})


def _herotable(now, then):
    if then["stage"] == "command":
        assert then["writing"] in (0, now["writing"][then["player"]])
    then["writing"] = now["writing"]
    then["harm_dealt"] = then["harm_dealt"] or now["harm_dealt"]  # `visibility` used to hide it
    for band in then["bands"]:
        band["feats"] = [("volley", "shield_wall", "rally")[n] for n in _members(band["feats"])]


def _card_game(_now, then):
    del then["unseen"]
    then.pop("calling", None)


_MIGRATIONS = {
    "crazy-eights": _card_game,
    "kuhn-poker": _card_game,
    "herotable": _herotable,
    "goblins": _goblins,
    "decoys": _decoys,
    "resistance": _resistance,
    "subversion": _subversion,
}


_FROZEN_SINCE = {"stealth", "hard-times", "pitched", "decisive", "free-for-all"}
"""Presets whose views were frozen with the state as it is now."""


def comparable(name, preset, now, then):
    """The two views, changed so that they are equal if the positions are the same."""
    if name in _MIGRATIONS and preset not in _FROZEN_SINCE:
        _MIGRATIONS[name](now, then)
    return now, then
