import json
import re
import tracemalloc
from collections import Counter

import pytest

import workbench as wb
from tests.games.resistance.tables import BASE, COURT, mission, propose, seat_of, spies, start, vote
from workbench.games.resistance.tools.log_format import write_log
from workbench.study.logs.importing import read_games

NAMES = ["<b>Zoë</b>", "{0} & co", "=1+1", 'a "b"', "Elm"]


@pytest.fixture(scope="module")
def match():
    """A rejection, a failed mission, three successes, and the Assassin finds Merlin."""
    match = start(COURT.variant(names=NAMES))
    propose(match)
    vote(match, [0])
    for saboteurs in (spies(match)[:1], [], [], []):
        mission(match, saboteurs)
    match.play(f"assassinate {NAMES[seat_of(match, 'merlin')]}")
    return match


@pytest.fixture
def log(match):
    return write_log(match._state, match.game.rules)


@pytest.fixture
def load(tmp_path):
    def load(*logs):
        lines = [log if isinstance(log, str) else json.dumps(log) for log in logs]
        (tmp_path / "games.jsonl").write_text("\n".join(lines))
        return wb.import_games("resistance", tmp_path / "games.jsonl")

    return load


def test_a_log_replays_to_the_same_game(match, log, load):
    again = load(log).replay(0)
    assert (again.history, again.view(0)) == (match.history, match.view(0))
    assert again.game.seat_names == tuple(NAMES)


@pytest.mark.parametrize("game", [BASE, COURT.variant(players=10, oberon=True)], ids=["5", "10"])
def test_bots_games_come_back_with_the_same_figures(game, tmp_path):
    results = wb.simulate(game, "random", 60, seed=1)
    logs = wb.import_games("resistance", wb.export_games(results, tmp_path / "bots.jsonl"))
    assert Counter(logs.endings) == Counter(results.table.ending)
    assert logs.table[list(game.metrics)].equals(results.table[list(game.metrics)])


def test_the_ending_is_the_engines_verdict(log, load):
    log["outcome"] |= {"state": "GOOD_WIN", "message": "Three successful missions"}
    assert load(log).endings["assassinated"] == 1


def test_several_assassins_make_one_guess_which_may_name_a_spy(match, log, load):
    for seat in spies(match):
        log["outcome"]["roles"][seat] |= {"assassin": True}
    log["outcome"]["assassinated"] = NAMES[spies(match)[0]]
    assert load(log).endings["missions_won"] == 1


def proposal(log, mission=0, number=0):
    return log["missions"][mission]["proposals"][number]


def rebel_sabotages(log):
    cards = log["outcome"]["votes"][1]
    cards[next(iter(cards))] = False


FAULTS = {
    "Mission 1, proposal 2: .* is the leader": lambda log: proposal(log, 0, 1).update(
        proposer=proposal(log)["proposer"]
    ),
    "proposal 1: the team has 1 members, but needs 2": lambda log: proposal(log)["team"].pop(),
    "the team has 5 members": lambda log: proposal(log).update(team=NAMES),
    "'Elm' is repeated in the votes": lambda log: proposal(log).update(votes=["Elm", "Elm"]),
    "'Oak' is not one of the players": lambda log: proposal(log).update(votes=["Oak"]),
    "1 of 5 in favour as APPROVED": lambda log: proposal(log).update(state="APPROVED"),
    "after one was approved": lambda log: log["missions"][1]["proposals"].append(proposal(log)),
    "Mission 2: .* is a rebel, and may not": rebel_sabotages,
    "not on the approved team": lambda log: log["outcome"]["votes"][0].update(
        dict.fromkeys(NAMES, True)
    ),
    "sabotages as 2, but the rules give 1": lambda log: log["missions"][0].update(numFails=2),
    "the result as SUCCESS": lambda log: log["missions"][0].update(state="SUCCESS"),
    "Mission 3: the log gives the team's size as 4": lambda log: log["missions"][2].update(
        teamSize=4
    ),
    "Mission 5, proposal 1: .* after the missions were over": lambda log: log["missions"][4][
        "proposals"
    ].append(proposal(log)),
    "Mission 4: the log is cut short before its cards": lambda log: log["outcome"]["votes"].pop(),
    "Mission 3: the log is cut short": lambda log: log["missions"][2]["proposals"].clear(),
    "cut short before the Assassin's guess": lambda log: log["outcome"].update(assassinated=None),
    "have 2 spies, not 5": lambda log: [
        r.update(role="EVIL MINION") for r in log["outcome"]["roles"]
    ],
    "Unknown role .LANCELOT.": lambda log: log["outcome"]["roles"][0].update(role="LANCELOT"),
    r"proposals, entry 1: 'votes' is missing": lambda log: proposal(log).pop("votes"),
    "players: Input should be a valid list": lambda log: log.update(players=5),
    "'Elm' is repeated; each": lambda log: log["players"][0].update(name="Elm"),
    "It has 4 players": lambda log: log["players"].pop(),
}


@pytest.mark.parametrize("reason", FAULTS)
def test_a_bad_game_is_listed_with_its_first_fault_and_the_rest_load(reason, log, load):
    good = json.dumps(log)
    FAULTS[reason](log)
    logs = load(good, log, good)
    assert (logs.games, logs.accepted, logs.rejected[0].game) == (3, 2, "games.jsonl line 2")
    assert re.search(reason, logs.rejected[0].reason)


def test_broken_json_costs_only_its_line(log, load):
    logs = load('{"players": [', "", log, "7", '{"a":' * 50_000, "x" * 1_000_001, log)
    assert logs.accepted == 2
    reasons = ["not valid JSON", "should be a JSON object", "nested too deeply", "over the limit"]
    assert all(part in each.reason for part, each in zip(reasons, logs.rejected, strict=True))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_folder_of_files_as_people_save_them(encoding, log, tmp_path):
    line, pretty = (json.dumps(log | {"uid": 1}, indent=n, ensure_ascii=False) for n in (None, 2))
    files = {
        "one": line,
        "2020-01-01T00.00.123Z": pretty,
        "two": f"{line}\n\n{line}\n",
        "list.json": f"[\n{line},\n{line}\n]",
        "README.md": "# Logs",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding=encoding, newline="\r\n")
    logs = wb.import_games("resistance", tmp_path)
    assert (logs.games, logs.accepted) == (6, 6)
    assert {played.names for _, played in logs._played} == {tuple(NAMES)}


def test_a_long_file_is_read_as_a_stream(log, tmp_path):
    path = tmp_path / "long.jsonl"
    path.write_text((json.dumps(log | {"padding": "x" * 40_000}) + "\n") * 150)
    tracemalloc.start()
    assert read_games("resistance", path, keep=False).accepted == 150
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < path.stat().st_size / 3


def test_the_command_prints_counts_and_writes_replays_and_a_report(
    command, match, log, load, tmp_path
):
    load(log, log | {"players": [{"name": "<i>"}] * 5})
    run = command("import", "resistance", "games.jsonl", "--json", "--out", "out")
    printed = json.loads(run.out)
    assert (run.code, printed["games"], printed["accepted"]) == (0, 2, 1)
    assert printed["endings"] == {
        "missions_won": 0,
        "missions_failed": 0,
        "rejections": 0,
        "assassinated": 1,
    }
    assert list(printed["rejected"][0]) == ["game", "reason"]
    assert wb.Match.load(tmp_path / "out/game-00000.json").view(0) == match.view(0)
    report = (tmp_path / "out/report.html").read_text()
    assert "Rebels win" in report
    assert "&lt;i&gt;" in report
    assert "<i>" not in report
    assert "Rebels win" in command("import", "resistance", "games.jsonl").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["resistance", "absent"], "Cannot read absent"),
        (["resistance", "broken"], "not valid JSON"),
        (["resistance", "empty"], "is empty"),
        (["decoys", "broken"], "Decoys has no log format"),
        (["resistance", "broken", "--out", "empty"], "needs a folder"),
    ],
)
def test_the_command_refuses_what_it_cannot_read(command, tmp_path, arguments, message):
    (tmp_path / "broken").write_text('{\n  "players": [')
    (tmp_path / "empty").touch()
    run = command("import", *arguments)
    assert (run.code, message in run.err) == (2, True)


def test_rules_that_a_log_cannot_hold_are_not_exported(tmp_path):
    results = wb.simulate(BASE.preset("table-talk"), "random", 2)
    with pytest.raises(wb.BadInput, match="table_talk"):
        wb.export_games(results, tmp_path / "talk.jsonl")
    assert list(tmp_path.iterdir()) == []


def test_cross_validation_never_plays_a_table_with_habits_fitted_to_it(tmp_path, monkeypatch):
    path = wb.export_games(wb.simulate(BASE, "lie-low", 9, seed=1), tmp_path / "games.jsonl")
    logs, fitted = wb.import_games("resistance", path), []
    module = "workbench.games.resistance.tools.real_games"
    monkeypatch.setattr(f"{module}.fit_habits", lambda games: fitted.append(games) or {})
    assert logs.cross_validate(3, repeats=2).bots["Rebels win", "All"].games == 18
    for number, game in enumerate(logs._some()):
        assert [any(game is each for each in fold) for fold in fitted] == [
            fold != number % 3 for fold in range(3)
        ]


def test_habits_with_one_best_guess_for_every_table_still_open():
    assert BASE.variant(habits={"best_guess": [0.5]}).rules.human.best_guess == [0.5] * 6


def test_fitting_learns_how_the_logged_players_play(tmp_path):
    path = wb.export_games(wb.simulate(BASE, "lie-low", 300, seed=1), tmp_path / "games.jsonl")
    fit, test = wb.import_games("resistance", path).halves()
    before, after = (test.beside(habits=habits).gap for habits in ({}, fit.fit_habits()))
    for figure in ("Spies sabotage mission 1", "Rebels win"):
        assert abs(after[figure, "All"]) < abs(before[figure, "All"]) / 2
