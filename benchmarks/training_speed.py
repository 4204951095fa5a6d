"""Training on one core and on two, beside a standard PPO. It needs the `bench` extra."""

import resource
import sys
import time

import numpy as np
from timing import seconds

import workbench as wb
from workbench.bots.learning.training import DECISIONS_AN_EFFORT, Training
from workbench.pettingzoo import env

EFFORT = 0.25
ROLLOUT, EPOCHS, MINIBATCH = 2048, 4, 256


def ours(game: wb.Game, workers: int) -> float:
    """Decisions a second, with the learning curve's games counted as time but not as decisions."""
    wb.train(game, 0.001, start="nothing", progress=False)
    taken = seconds(
        lambda: wb.train(game, EFFORT, start="nothing", workers=workers, progress=False)
    )
    return EFFORT * DECISIONS_AN_EFFORT / taken


def ppo(game: wb.Game, rounds: int = 2) -> float:
    """Self-play with two layers of 64, masked actions and a clipped objective, on one thread."""
    import torch
    from torch import nn

    torch.set_num_threads(1)
    table = env(game)
    table.reset(seed=0)
    first = table.last()[0]
    sizes = len(first["observation"]), len(first["action_mask"])
    layers = nn.Linear(sizes[0], 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh()
    network = nn.Sequential(*layers, nn.Linear(64, sizes[1] + 1))
    optimiser = torch.optim.Adam(network.parameters(), 3e-4)

    def judged(inputs, masks):
        out = network(inputs)
        policy = torch.distributions.Categorical(logits=out[..., 1:].masked_fill(~masks, -1e9))
        return policy, out[..., 0]

    began, decisions = time.perf_counter(), 0
    for _ in range(rounds):
        steps, returns = [], []
        while len(steps) < ROLLOUT:
            table.reset()
            movers, rewards = [], {}
            for agent in table.agent_iter():
                seen, rewards[agent], ended, cut_short, _ = table.last()
                if ended or cut_short:
                    table.step(None)
                    continue
                inputs = torch.as_tensor(seen["observation"], dtype=torch.float32)
                mask = torch.as_tensor(seen["action_mask"], dtype=torch.bool)
                with torch.no_grad():
                    policy, value = judged(inputs, mask)
                action = policy.sample()
                steps.append((inputs, mask, action, policy.log_prob(action), value))
                movers.append(agent)
                table.step(int(action))
            returns += [float(rewards[agent]) for agent in movers]
        inputs, masks, actions, before, values = map(torch.stack, zip(*steps, strict=True))
        targets = torch.tensor(returns)
        gains = (targets - values) / ((targets - values).std() + 1e-8)
        for _ in range(EPOCHS):
            for some in torch.randperm(len(steps)).split(MINIBATCH):
                policy, value = judged(inputs[some], masks[some])
                ratio = (policy.log_prob(actions[some]) - before[some]).exp()
                gain = torch.min(ratio * gains[some], ratio.clamp(0.8, 1.2) * gains[some])
                loss = (value - targets[some]) ** 2 / 2 - gain - 0.01 * policy.entropy()
                optimiser.zero_grad()
                loss.mean().backward()
                optimiser.step()
        decisions += len(steps)
    return decisions / (time.perf_counter() - began)


def main() -> None:
    Training.cached = lambda self: None
    names = sys.argv[1:] or ["connect-four", "decoys", "subversion"]
    rates = {name: np.array([ours(wb.game(name), workers) for workers in (1, 2)]) for name in names}
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:.0f} MB")
    for name, (one, two) in rates.items():
        theirs = ppo(wb.game(name))
        print(
            f"{name}: {one:,.0f} decisions a second, {one / theirs:.0f} times PPO's {theirs:,.0f}; "
            f"two cores are {two / one:.2f} times one"
        )


if __name__ == "__main__":
    main()
