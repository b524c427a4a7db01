"""The announcements, and the two teams' progress toward making or defeating the contract."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from ...env.kernels.bonuses import BELOTE_POINTS
from ...env.kernels.cards import SEATS, SUITS
from ...env.kernels.observation import BYTE, CLOSE
from ...env.kernels.scoring import ALL_POINTS
from ...env.kernels.state import CONTREE_COLVER, CONTREE_FFB, KINDS, TEAMS
from ...env.rules import CHOICES
from .auction import Auction
from .play import Play
from .tables import BY_TEAM, Features, floats, seat_flags, total

_seats = (np.arange(SEATS)[:, None] + np.arange(SEATS)) % SEATS
# [mover, ..]: where to read an absolute input so that it starts with the mover's seat or team.
TEAM_ORDER = torch.tensor(_seats[:, :TEAMS] % TEAMS)
DECLARED_ORDER = torch.tensor(KINDS * _seats[..., None] + np.arange(KINDS)).flatten(1)
OURS = floats(np.tile(np.eye(TEAMS)[0], (SUITS, 1)))  # [suit, team]
OTHERS_BY_TEAM = BY_TEAM * floats(np.arange(SEATS) > 0)[:, None]  # [seat, team], without the mover
NEEDS_MAJORITY = floats(
    [[code not in (CONTREE_FFB, CONTREE_COLVER)] for code in range(len(CHOICES["scoring"]))]
)


def _goal(at_stake: Tensor, auction: Auction, scoring: Tensor) -> Tensor:
    """(n, 1): the total that the takers must reach."""
    majority = ((at_stake / 2).floor() + 1) * NEEDS_MAJORITY[scoring]
    return auction.points_bid.maximum(majority).maximum(at_stake * auction.capot_bid)


def race_features(
    facts: Mapping[str, Tensor],
    mover: Tensor,
    auction: Auction,
    play: Play,
    my_belotes: Tensor,
    scoring: Tensor,
) -> Features:
    """`my_belotes` is (n, 4): the suits in which the mover was dealt one, announced or not."""
    teams = TEAM_ORDER[facts["seat"]]
    announced = seat_flags(mover, facts["belotes"]).sum(1) @ OTHERS_BY_TEAM
    belotes = (my_belotes @ OURS + announced) * auction.playing
    extras = 10 * play.roem_tens + facts["declaration_points"].float().gather(1, teams)
    bonuses = extras + BELOTE_POINTS * belotes

    at_stake = ALL_POINTS + total(bonuses)
    goal = _goal(at_stake, auction, scoring)
    targets = torch.where(auction.taker @ BY_TEAM > 0, goal, at_stake - goal + 1)
    needs = (targets - play.trick_points - bonuses).clamp(0, BYTE)
    general = {
        "belote": belotes,
        "extras": extras / 10,
        "needs": needs * auction.playing,
        "close": (CLOSE - needs).relu() * auction.playing,
        "settled": (auction.playing - needs).relu(),
        "declared": facts["declared"].float().flatten(1).gather(1, DECLARED_ORDER[facts["seat"]]),
        "top_ranks": facts["top_ranks"].float().gather(1, teams) + 1,
    }
    return Features({}, general)
