from types import SimpleNamespace

import pytest

import workbench as wb
from workbench.ui.board import pace


@pytest.mark.parametrize(
    ("hiding", "shown"), [(["random"], [1.6, 1.6, 1.6, 1.6]), ([], [1.2, 0.4, 0.8, 0.4])]
)
def test_a_long_thought_looks_like_a_forced_move(monkeypatch, hiding, shown):
    thoughts, game, kept = [], wb.game("kuhn-poker"), pace.Pace()
    clock = SimpleNamespace(monotonic=lambda: sum(thoughts), thread_time=lambda: sum(thoughts))
    monkeypatch.setattr(pace, "time", clock)
    seen = [
        each + kept.timed(lambda each=each: thoughts.append(each), 0.4, game, hiding)[1]
        for each in (1.0, 0.0, 0.5, 0.1)
    ]
    assert seen == pytest.approx(shown)
