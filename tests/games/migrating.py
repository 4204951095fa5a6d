"""How a view that was frozen reads in today's fields."""


def _goblins(now, then):
    del then["step"], then["trouble"]["asked"]
    if then["over"]:
        then["stage"] = now["stage"]


_MIGRATIONS = {"goblins": _goblins}


def comparable(name, now, then):
    """The two views, changed so that they are equal if the positions are the same."""
    if name in _MIGRATIONS:
        _MIGRATIONS[name](now, then)
    return now, then
