import sys

from numba.core.errors import TypingError


def test_the_compilers_errors_never_put_back_an_earlier_stream(monkeypatch):
    """Colorama, if Numba may use it, sets both streams around every message."""
    sets = []

    class Watched(type(sys)):
        def __setattr__(self, name, value):
            sets.append(name)
            super().__setattr__(name, value)

    with monkeypatch.context() as patch:
        patch.setattr(sys, "__class__", Watched)
        str(TypingError("no such attribute"))
    assert not {"stdout", "stderr"} & set(sets)
