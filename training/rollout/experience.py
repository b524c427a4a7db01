"""The decisions gathered from a batch of deals. They stay on the device that learns from them."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...env.deal_array import DealArray
from ...env.engine import ACTION_COUNT, CARDS, NONE, PASS, TEAMS, layout
from ...env.view import ViewArray
from ...models.inputs import COMPANY
from ..transfer import staged, upload


class Decisions(NamedTuple):
    """n unforced decisions. Those of one deal stand in the order in which they were made."""

    observation: Tensor  # uint8 (n, bytes)
    hidden: Tensor  # uint8 (n, bytes), for the critic
    company: Tensor  # uint8 (n, COMPANY.size), for the critic
    legal: Tensor  # bool (n, actions)
    deal: Tensor  # int64 (n,): the row of its deal
    team: Tensor  # int64 (n,): the mover's
    capot_hint: Tensor  # int64 (n,): a capot bid worth trying, or NONE
    action: Tensor  # int64 (n,)
    log_probability: Tensor  # float32 (n,), of the action when it was drawn
    teacher: Tensor  # float16 (n, actions): the teacher's probabilities; (n, 0) without one
    worse_cards: Tensor  # bool (n, 32), from `endings.worse_cards`; (n, 0) if they are not wanted


class Experience(NamedTuple):
    decisions: Decisions
    rounds: list[int]  # the lengths of runs of decisions, each with at most one from any deal
    calls: int  # how many of the decisions are calls
    tables: np.ndarray  # each deal's final `PUBLIC_STATE` record


class Recorder:
    """Gathers `Decisions` round by round, for self-play and for records alike."""

    def __init__(
        self,
        deals: DealArray,
        version: int,
        device: torch.device,
        *,
        teacher: bool = False,
        endings: bool = False,
    ) -> None:
        self._deals, self._version, self._device = deals, version, device
        self._columns = Decisions(
            observation=torch.empty(0, layout.OBSERVATION_SIZES[version], dtype=torch.uint8),
            hidden=torch.empty(0, layout.HIDDEN_SIZE, dtype=torch.uint8),
            company=torch.empty(0, COMPANY.size, dtype=torch.uint8),
            legal=torch.empty(0, ACTION_COUNT, dtype=torch.bool),
            deal=torch.empty(0, dtype=torch.int64),
            team=torch.empty(0, dtype=torch.int64),
            capot_hint=torch.empty(0, dtype=torch.int64),
            action=torch.empty(0, dtype=torch.int64),
            log_probability=torch.empty(0),
            teacher=torch.empty(0, ACTION_COUNT * teacher, dtype=torch.float16),
            worse_cards=torch.empty(0, CARDS * endings, dtype=torch.bool),
        )
        self._rounds: list[Decisions] = []
        self._calls = 0

    def blank(self, count: int) -> Decisions:
        """Room in main memory for one round."""
        return Decisions(
            *(staged((count, *each.shape[1:]), each.dtype, self._device) for each in self._columns)
        )

    def observe(self, round_: Decisions, part: slice, rows: np.ndarray) -> ViewArray:
        """Fill that part of a round with what the seats to move see in `rows`, whoever they are."""
        views = self._deals.views(rows)
        views.observation(round_.observation.numpy()[part], self._version)
        views.legal(round_.legal.numpy()[part])
        self._deals.hidden(rows, round_.hidden.numpy()[part])
        round_.deal.numpy()[part], round_.team.numpy()[part] = rows, views.tables["seat"] % TEAMS
        return views

    def keep(self, round_: Decisions, uploaded: Tensor | None = None) -> None:
        """Add a round that is filled in. `uploaded` is its observation, if the device has that already."""
        self._calls += int(np.count_nonzero(round_.action.numpy() >= PASS))
        observation = upload(round_.observation, self._device) if uploaded is None else uploaded
        self._rounds.append(Decisions(observation, *(upload(each, self._device) for each in round_[1:])))

    def keep_recorded(self, rows: np.ndarray, actions: np.ndarray) -> None:
        """Add a round of moves that the policy did not draw."""
        round_ = self.blank(len(rows))
        self.observe(round_, slice(None), rows)
        round_.company[:], round_.log_probability[:], round_.capot_hint[:] = 0, 0, NONE
        round_.action.numpy()[:] = actions
        self.keep(round_)

    def experience(self) -> Experience | None:
        """All that was kept, if anything was."""
        if not self._rounds:
            return None
        decisions = Decisions(*map(torch.cat, zip(*self._rounds, strict=True)))
        return Experience(
            decisions, [len(each.deal) for each in self._rounds], self._calls, self._deals.tables
        )
