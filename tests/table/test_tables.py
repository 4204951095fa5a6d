"""Tables, as devices meet them."""

import json
import shutil
import sqlite3
import threading
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from websocket import WebSocketException

import workbench as wb
from tests.paths import ROOT
from tests.table.devices import Device, join, play_out
from workbench.table import apart, server, store

NAMES = "Ann", "<b>Bob", "Cy", "Di", "Alder"
OXO = wb.game("tic-tac-toe")


def has_line(s, seat):
    """The centre wins."""
    return s.cells[4] == seat


def test_people_vote_at_once_and_each_rates_the_game(host):
    table = host("resistance")
    people = join(table.link, *NAMES)
    assert all(each.sync().all("move") == ["ready"] for each in people)
    assert "&lt;b&gt;Bob" in people[0].html
    assert "<b>Bob" not in people[0].html
    assert "seat is taken" in Device(table.link).send("join", "Late")["error"]
    play_out(people)
    assert "Di: approve" in people[0].text
    for rating, each in enumerate(people[:3], 3):
        each.do("rating", str(rating))
    people[1].do("comment", "=Tense")
    assert "error" in people[0].send("rating", "0")

    played = table.playtests(bots="trusting", bot_games=20, progress=False)
    rows, match = played.table, played.replay(played.table.file[0])
    assert match.game == wb.game("resistance")
    assert (list(rows.player), list(rows.rating[:3])) == (list(NAMES), [3, 4, 5])
    assert rows.comment[1] == "=Tense"
    spies = [role == match.game.names["Role"].SPY for role in match.state(None).roles[:5]]
    assert list(rows.role) == ["Spies" if is_spy else "Rebels" for is_spy in spies]
    (roles,) = played.roles.values()
    assert roles["Rebels"].value == (match.ending == "missions_won") == 1 - roles["Spies"].value
    assert "By role" in repr(played)


def test_a_notebook_that_shows_a_table_saves_none_of_its_links(host):
    table = host(OXO)
    saved = json.dumps(table._repr_mimebundle_())
    assert ("widget-view" in saved, "http" in saved) == (True, False)
    assert table.host_link in str(table)


def test_the_moves_on_which_people_and_a_bot_disagree_are_counted(host):
    table = host(OXO)
    people = join(table.link, "Ann", "Bob")
    play_out(people, lambda moves: moves[0])

    def found(adviser):
        played = table.playtests(bots="random", adviser=adviser, bot_games=2, progress=False)
        return [each[:5] for each in next(iter(played.disagreements.values()))]

    assert found(lambda view, moves: moves[0]) == []
    assert found(lambda view, moves: moves[-1]) == [
        ("Noughts", "mark", "mark", 4, 4),
        ("Crosses", "mark", "mark", 3, 3),
    ]


def test_a_double_tap_or_a_stale_page_plays_nothing(host):
    table = host("decoys")
    ann, _ = join(table.link, "Ann", "Bob")
    other_tab, move = Device(ann.link), ann.sync().all("move")[0]
    stamp = other_tab.all("stamp")[0]
    ann.do("move", move)
    for again in (move, ann.all("move")[0]):
        assert "moved on" in other_tab.send("move", again, stamp)["error"]
    assert "not one of your moves" in ann.send("move", ["nonsense"])["error"]
    assert table._table.match.history == [move]


def test_a_link_gives_only_what_it_is_for(host):
    table = host(OXO)
    ann, bob = join(table.link, "Ann", "Bob")
    onlooker, record = Device(table.link), table._table.record
    assert table.link.startswith("http://127.0.0.1:")
    assert "error" in bob.send("move", "a1", ann.sync().all("stamp")[0])
    for device in (ann, onlooker):
        for action in ("rematch", "seat 1", "allow", "rule line_loses", "deal"):
            assert "cannot do that" in device.send(action, str(record.epoch))["error"]
    assert "cannot do that" in onlooker.send("move", "a1")["error"]
    keys = [record.key, table._server.room.record.key, *(seat.key for seat in record.seats)]
    assert not [key for key in keys for d in (ann, bob, onlooker) if key in json.dumps(d.heard)]
    assert not [key for key in keys[1:] if key in Device(table.host_link).html]
    with pytest.raises(HTTPError, match="404"):
        build_opener(ProxyHandler({})).open(table.host_link[:-1])


def test_messages_have_limits_of_size_and_rate(host, monkeypatch):
    table = host(OXO)
    assert "up to 24" in Device(table.link).send("join", "x" * 25)["error"]
    for message in ("x" * 70_000, "[]"):
        device = Device(table.link)
        device.socket.send(message)
        with pytest.raises((ConnectionError, WebSocketException)):
            device.until("never")
    monkeypatch.setattr(server, "ACTIONS_A_SECOND", 0)
    device = Device(table.link)
    answers = [device.send("ping").get("error") for _ in range(server.BURST + 1)]
    assert answers == [None] * server.BURST + [server.TOO_FAST]


def test_the_host_allows_an_undo_hands_seats_over_and_changes_a_rule(host):
    table = host(OXO)
    (ann,), chair = join(table.link, "Ann"), Device(table.host_link)
    chair.press("start")
    ann.sync().do("move", "b2")
    ann.until("Your move").do("undo")
    chair.until("asks to take a move back").press("allow")
    assert table._table.match.history == []

    chair.do("seat 1", "someone")
    (invitation,) = chair.links("http")
    bob = Device(invitation)
    bob.do("join", "Bob")
    play_out([ann, bob])
    chair.do("rule line_loses", True)
    epoch = str(table._table.record.epoch)
    chair.do("rematch", epoch)
    assert "moved on" in chair.send("rematch", epoch)["error"]
    assert "loses the game: on" in ann.sync().text
    assert table._table.match.game == OXO.variant(line_loses=True)
    bob.do("rating", "2")
    assert table.playtests(bots="random", bot_games=2, progress=False).table.rating[1] == 2

    chair.do("seat 0", "random")
    assert "passed it on" in ann.sync().text
    assert "error" in ann.send("move", "a1")
    bob.until("Your move")


def test_more_seats_let_more_people_join(host):
    table = host("resistance")
    join(table.link, *NAMES)
    chair = Device(table.host_link)
    chair.do("rule players", "6")
    chair.press("rematch")
    (late,) = join(table.link, "Late")
    assert late.all("move") == ["ready"]
    assert "5 seats for 6 people" in chair.send("rule players", "5")["error"]


def test_every_table_resumes_under_its_links_with_its_own_code(host, tmp_path):
    own = tmp_path / "mine.py"
    own.write_bytes((ROOT / "workbench/cli/starter/game.py").read_bytes())
    tables = [host(OXO.variant("centred", has_line=has_line)), host(own), host("goblins")]
    devices = []
    for table in tables:
        people = join(table.link, *NAMES[: table._table.game.seats])
        people[0].sync().do("move", people[0].all("move")[0])
        devices.append(people[0])
    before = [table._table.match for table in tables]
    tables[0].stop()

    again = host("goblins")
    assert again.link == tables[2].link
    assert [Device(each.link).html for each in devices] == [each.html for each in devices]
    resumed = [table.match for table in again._server.room.tables]
    assert [each.to_dict() for each in resumed] == [each.to_dict() for each in before]
    again.close()
    assert host("goblins").link != again.link


def test_a_folder_is_served_once_and_a_damaged_table_leaves_the_rest(host, tmp_path):
    broken, sound = host(OXO, new=True), host("connect-four")
    ann, _ = join(broken.link, "Ann", "Bob")
    ann.sync().do("move", "a1")
    with pytest.raises(wb.BadInput, match="Another Workbench"):
        server.Server(tmp_path / "workbench-tables")
    sound.stop()
    db = sqlite3.connect(sound._server.room.store.path)
    db.executescript("UPDATE moves SET move = 'z9'")
    db.close()
    assert "Take a seat" in Device(host("connect-four").link).text
    assert "'z9' is not a legal move" in Device(broken.host_link).text
    assert "z9" not in Device(ann.link).text


def test_a_stored_room_opens(host, tmp_path):
    shutil.copytree(ROOT / "tests/stored/room-v1", tmp_path / "old")
    (tmp_path / "old" / store.PRIVATE).mkdir()
    db = sqlite3.connect(tmp_path / "old" / store.PRIVATE / "room.sqlite")
    db.executescript((tmp_path / "old/room.sql").read_text())
    db.close()
    table = host(OXO, folder="old")
    room = table._server.room
    assert (table._table.match.history, room.students[0].aim) == (["b2"], "Longer games.")
    assert "Tense." in Device(room.link(table._table.record.seats[1].key)).text
    assert table.playtests(bots="random", bot_games=2, progress=False).table.rating[1] == 4


def test_a_broken_rule_or_a_slow_bot_stalls_only_its_own_table(host, monkeypatch):
    def has_line(s, seat):
        for _ in range(10**15 * (s.cells[4] >= 0)):
            pass
        return s.cells[99 * (s.cells[0] >= 0)] == 9

    let_go = threading.Event()
    monkeypatch.setattr("workbench.table.playing.move_of", lambda *_: let_go.wait() and "a3")
    slow, broken, sound = host(OXO, new=True), host(OXO.variant(has_line=has_line)), host(OXO)
    Device(slow.host_link).press("start")
    ann, _ = join(broken.link, "Ann", "Bob")
    assert "rules failed" in ann.sync().send("move", "a3")["error"]
    assert "IndexError" in Device(broken.host_link).text
    assert "IndexError" not in ann.text

    monkeypatch.setattr(apart, "RULE_SECONDS", 3)
    stuck = {"ticket": 1, "action": "move", "value": "b2", "stamp": ann.all("stamp")[0]}
    ann.socket.send(json.dumps(stuck))
    play_out(join(sound.link, "Cy", "Di"))
    assert sound._table.match.over
    Device(broken.host_link).until("seemed never to finish")
    assert broken._table.match.history == slow._table.match.history == []
    let_go.set()


def test_bad_options_are_refused(command):
    assert "Did you mean" in command("host", "decoy").err
    assert "such as 0.0.0.0" in command("host", "decoys", "--host", "everyone").err
    assert "two variants of one game" in command("class", "c", "--blind", "decoys", "hearts").err
    assert "bot for decoys" in command("host", "decoys", "--bots", "nobody").err
