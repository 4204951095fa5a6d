"""Little maps, and short ways to play on them."""

import workbench as wb
from workbench.games.subversion.maps import HexMap, edits
from workbench.games.subversion.maps.model import Site

BASE = wb.game("subversion")
EXAMPLE = BASE.preset("example")
BLUE, RED, GREEN, NEUTRAL = 0, 1, 2, -1


def drawn(nodes, *routes):
    """A map from {name: (hex, owner, amount)} and routes through hexes."""
    sites = {at: Site(name, owner, amount) for name, (at, owner, amount) in nodes.items()}
    hexmap = HexMap("Test", max(2, 1 + max(site.owner for site in sites.values())), sites)
    for route in routes:
        hexmap = edits.lay_route(hexmap, route)
    return hexmap


def row(*nodes, tiles=2, **rules):
    """A match on nodes A, B, C... in a row, with generation off unless it is asked for."""
    places = {"ABCDEF"[n]: ((n * (tiles + 1), 0), *node) for n, node in enumerate(nodes)}
    route = [at for at, *_ in places.values()]
    return wb.Match(BASE.variant(map=drawn(places, route), **{"generation_period": 0} | rules))


def turn(match, *orders, rolls=()):
    """Give orders and end the turn. Exactly these dice must be rolled."""
    for order in orders:
        match.play(order)
    match.play("end turn", rolls=rolls)


def wait(match, turns):
    for _ in range(turns):
        turn(match)


def nodes(match, field="programs"):
    return [node[field] for node in match.view(None)["nodes"][: len(match.game.rules.hexmap.nodes)]]


def lines(match):
    return [(line["phase"], line["near"], line["far"]) for line in match.view(None)["lines"]]
