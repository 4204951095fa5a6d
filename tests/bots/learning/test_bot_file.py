import json
import pickle

import pytest

import workbench as wb
from tests.paths import STORED
from workbench.bots.arena import Arena
from workbench.bots.lineup import lineup

NOUGHTS = wb.game("tic-tac-toe")
FROZEN = STORED / "tic-tac-toe-v1.bot"


def test_a_stored_bot_plays_the_games_that_it_always_has():
    batch = Arena(NOUGHTS, [FROZEN, "random"], 1).play(0, 200)
    assert int(batch.signature.sum()) == 5700604810910170864


def test_a_saved_bot_opens_as_it_was(tmp_path):
    bot = wb.load_bot(FROZEN)
    again = wb.load_bot(bot.save(tmp_path / "again.bot"))
    assert (again.name, again.trials, again.decisions) == (bot.name, bot.trials, bot.decisions)
    assert (again.trainings[0].rows == bot.trainings[0].rows).all()


def test_saving_replaces_only_a_bot(tmp_path):
    notes = tmp_path / "notes.bot"
    notes.write_text("my notes")
    with pytest.raises(wb.BadInput, match="not a saved bot"):
        wb.load_bot(FROZEN).save(notes)
    assert notes.read_text() == "my notes"


def test_a_name_brings_its_weights_to_another_process():
    name = pickle.loads(pickle.dumps(lineup(NOUGHTS, FROZEN)[0]))
    assert name == name.bot.name == wb.load_bot(FROZEN).name


def training(**changes):
    return lambda document: document["trainings"][0].update(changes)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda document: document.update(version=2), "Upgrade Workbench"),
        (lambda document: document.update(format="workbench-map"), "not a Workbench bot file"),
        (lambda document: document.update(sharpness=3), "not those that were saved"),
        (lambda document: document.pop("advisers"), "'advisers' is missing"),
        (training(numbers="AAAA"), "weights cannot be read"),
        (training(features=3), "is damaged"),
        (training(features=10**9), "is damaged.*features"),
        (training(spread=0), "is damaged.*spread"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, change, message):
    document = json.loads(FROZEN.read_text())
    change(document)
    (tmp_path / "bad.bot").write_text(json.dumps(document))
    with pytest.raises(wb.BadInput, match=f"bad.bot.*{message}"):
        wb.load_bot(tmp_path / "bad.bot")


def test_half_a_file_is_refused(tmp_path):
    (tmp_path / "half.bot").write_bytes(FROZEN.read_bytes()[:5000])
    with pytest.raises(wb.BadInput, match=r"half\.bot"):
        wb.load_bot(tmp_path / "half.bot")


def test_a_bot_for_another_game_is_refused():
    with pytest.raises(wb.BadInput, match="learned to play tic-tac-toe, not connect-four"):
        wb.simulate(wb.game("connect-four"), FROZEN)


def test_an_unknown_hash_says_how_to_get_the_weights():
    with pytest.raises(wb.BadInput, match=r"wb\.load_bot"):
        lineup(NOUGHTS, "learned@0123456789ab")
