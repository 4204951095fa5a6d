"""What reaches a device, and in how many messages, depends only on what its seat may know."""

import copy
import dataclasses
import random

import pytest

import workbench as wb
from tests.table.devices import Device, join
from workbench.engine.match import StartPosition

MOVES = 10
GAMES = [game for game in map(wb.game, wb.games()) if game.has_secrets]
GAMES = [game.preset("two-player") if game.name == "goblins" else game for game in GAMES]
GAMES.append(wb.game("resistance").preset("avalon").preset("secret-ballot"))


def wire(device):
    """Every message since the last time."""
    heard, device.heard = device.sync().heard, []
    return heard


def put(hosted, match):
    async def change():
        hosted._table.match = match
        await hosted._table.audience.refresh()

    hosted._server.run(change())


def scrambled(match, seat, seed):
    """Another deal, another seed and other secret moves, which that seat cannot tell from these."""
    twin = match.copy()
    world = wb.Match._started(match.game, seed, 0, StartPosition(match, seat))._state
    world.player = match.player
    twin.seed = seed
    twin._frames = [
        frame if frame.is_seen_by(seat) else dataclasses.replace(frame, name="?", log_line="?")
        for frame in twin._frames
    ]
    twin._frames[-1] = dataclasses.replace(twin._frames[-1], state=copy.copy(world))
    return twin


def knowledge(match, seat):
    told = [line.text for line in match.log(seat) if line.seat is None]
    return match.view(seat), match.waiting, told


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_secrets_change_no_message_and_no_count_of_messages(host, game, monkeypatch):
    monkeypatch.setattr("secrets.randbits", lambda _: 1)
    hosted, chance, compared = host(game), random.Random(0), 0
    people = join(hosted.link, *(f"P{seat}" for seat in range(game.seats)))
    watchers = {0: people[0], game.seats - 1: Device(people[-1].link, 1200)}
    onlookers = [Device(hosted.link), Device(hosted.host_link, 1200)]
    for step in range(MOVES):
        match = hosted._table.match
        if match.over:
            break
        for seat, device in watchers.items():
            twin = scrambled(match, seat, step + 2)
            if twin.view(seat) == match.view(seat):
                wire(device)
                put(hosted, twin)
                assert wire(device) == []
                put(hosted, match)
                compared += twin._state != match._state

        mover = chance.choice(match.waiting)
        options = chance.sample(match.moves(mover), min(2, len(match.moves(mover))))
        others = [(seat, each) for seat, each in watchers.items() if seat != mover]
        others += [(None, each) for each in onlookers]
        seen = []
        for move in options:
            put(hosted, match)
            for _, device in others:
                wire(device)
            hosted._server.run(forget_moves_since(hosted._table, match))
            people[mover].sync().do("move", move)
            seen.append((hosted._table.match, [wire(device) for _, device in others]))
        for n, (seat, _) in enumerate(others):
            hidden = [(m, sent[n]) for m, sent in seen if not m._frames[-1].is_seen_by(seat)]
            for played, sent in hidden:
                if knowledge(played, seat) == knowledge(match, seat):
                    assert sent == []
                    compared += 1
            if hidden[1:] and knowledge(hidden[0][0], seat) == knowledge(hidden[1][0], seat):
                assert hidden[0][1] == hidden[1][1]
                compared += 1
    assert compared


async def forget_moves_since(table, match):
    table._store.save(table.record, len(match.movers))
