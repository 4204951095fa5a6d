"""Random playouts beside pgx on the CPU: python benchmarks/playouts.py

Needs the `bench` extra. pgx runs jitted and batched, at the best of three batch sizes and after
compiling. Times are the whole process's processor time, so neither gains by using more cores.
"""

import time
from collections.abc import Callable

import jax
import jax.numpy as jnp
import pgx

import workbench as wb
from workbench.bots.arena import Arena

GAMES = {"connect-four": "connect_four", "tic-tac-toe": "tic_tac_toe", "kuhn-poker": "kuhn_poker"}


def pgx_player(name: str, batch: int) -> Callable[[int], int]:
    env = pgx.make(name)

    def step(carried):
        key, state = carried
        key, draw = jax.random.split(key)
        mask = state.legal_action_mask
        counts = jnp.cumsum(mask, axis=1)  # one draw a game, which is quicker than `categorical`
        chosen = jax.random.uniform(draw, (batch, 1)) * counts[:, -1:]
        return key, jax.vmap(env.step)(state, jnp.argmax(counts > chosen, axis=1))

    @jax.jit
    def play(key):
        start = jax.vmap(env.init)(jax.random.split(key, batch))
        ended = jax.lax.while_loop(lambda carried: ~carried[1].terminated.all(), step, (key, start))
        return ended[1].terminated.sum()

    return lambda seed: int(play(jax.random.key(seed)))


def rate(play: Callable[[int], int]) -> float:
    play(0)
    games, seed, began = 0, 0, time.process_time()
    while (taken := time.process_time() - began) < 1.5:
        games, seed = games + play(seed), seed + 1
    return games / taken


def main() -> None:
    for name, their_name in GAMES.items():
        game = wb.game(name)
        ours = rate(lambda seed, game=game: Arena(game, "random", seed).play(0, 20_000).count)
        theirs = max(rate(pgx_player(their_name, batch)) for batch in (128, 1024, 8192))
        print(f"{name}: {ours:,.0f} games a second, pgx {theirs:,.0f}: {ours / theirs:.1f} times")


if __name__ == "__main__":
    main()
