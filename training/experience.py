"""The decisions gathered from a batch of deals, and what each turned out to be worth."""

from typing import NamedTuple

import numpy as np

from ..env.kernels.jit import kernel


class Decisions(NamedTuple):
    """n unforced decisions. Those of one deal stand in the order in which they were made."""

    observation: np.ndarray  # uint8 (n, OBSERVATION_SIZE)
    hidden: np.ndarray  # uint8 (n, HIDDEN_SIZE), for the critic
    guests: np.ndarray  # uint8 (n, GUEST_FEATURES), for the critic
    legal: np.ndarray  # bool (n, actions)
    action: np.ndarray  # int64 (n,)
    log_probability: np.ndarray  # float32 (n,), of the action when it was drawn
    deal: np.ndarray  # int64 (n,): the row of its deal
    team: np.ndarray  # int64 (n,): the mover's

    @staticmethod
    def join(parts: list["Decisions"]) -> "Decisions":
        return Decisions(*map(np.concatenate, zip(*parts, strict=True)))


class Experience(NamedTuple):
    decisions: Decisions
    tables: np.ndarray  # each deal's final TABLE record


@kernel
def lambda_returns(
    values: np.ndarray, deal: np.ndarray, team: np.ndarray, rewards: np.ndarray, decay: float
) -> np.ndarray:
    """The λ-return of each decision, undiscounted. Less `values`, it is the GAE advantage.

    Args:
        values: (n,) the critic's value of each decision, for the team that makes it.
        deal, team: (n,) as in `Decisions`.
        rewards: (deals,) each deal's result for team 0.
        decay: λ.

    Returns:
        (n,), each for the team that makes the decision.
    """
    returns = np.empty_like(values)
    ahead = rewards.copy()  # for team 0, what the decision before the last one seen should aim at
    for index in range(len(values) - 1, -1, -1):
        sign = 1 - 2 * team[index]
        returns[index] = sign * ahead[deal[index]]
        ahead[deal[index]] = sign * (decay * returns[index] + (1 - decay) * values[index])
    return returns


def draw_by_size(sizes: np.ndarray, share: float, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Draw about `share` of the rows, the large ones more often, in random order.

    Returns the rows and a float32 weight for each that undoes the bias: a weighted mean over the drawn
    rows estimates the plain mean over all.
    """
    wanted = share * len(sizes)
    chances = np.ones(len(sizes))
    if share < 1 and len(sizes):
        chances = sizes.astype(np.float64)
        for _ in range(4):  # capping at 1 loses some of the total, so scale again
            chances = np.minimum(chances * wanted / chances.sum(), 1)
    rows = rng.permutation(np.flatnonzero(rng.random(len(sizes)) < chances))
    return rows, (len(rows) / max(len(sizes), 1) / chances[rows]).astype(np.float32)
