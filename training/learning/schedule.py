"""Everything that changes as a run goes on, as a pure function of how far it has come."""

import dataclasses

from ...configs.schema import Recipe

WARM_UP_ITERATIONS = 4
SHAPING_ENDS = 0.7  # of the budget
FINAL_RATE, FINAL_PRIOR, FINAL_ODD = 0.02, 0.1, 1 / 3
CAPOT_ANSWERS = 4
# An untrained player loses every contract, so it would learn to pass or coinche for ever. Until it can
# play, the last seat may not pass a deal out and nobody may coinche.
FORCE_BIDS_UNTIL, FORCE_BIDS_FADED, COINCHE_FROM = 15_000, 30_000, 25_000
GUARD_BATCH, GUARD_BUDGET = 1024, 60_000  # it is updates that teach, so a larger batch counts as this one


@dataclasses.dataclass(frozen=True)
class Plan:
    """What all workers do in one iteration."""

    iteration: int
    first_deal: int  # how many deals came before
    deals: int
    self_play: bool  # False during a warm start on records
    imitation_weight: float
    teacher_weight: float
    teacher_bids_only: bool
    ppo_weight: float  # 0 while the policy learns from a teacher alone
    learning_rate: float
    clip: float
    estimate_weight: float
    card_entropy: float
    call_entropy: float
    call_prior: float
    card_prior: float
    capot_nudge: float
    ending_weight: float
    shaping: float  # card points teach play even while every contract is hopeless
    forced_bid_share: float  # of deals that may not be passed out
    coinche_allowed: bool
    odd_auctions: float
    capot_answers: float  # the weight of calls after a capot, which even odd auctions leave rare


def share_done(recipe: Recipe, deals: int, seconds: float) -> float:
    """How much of the budget is spent; 1 or more at the end."""
    return deals / recipe.deals if recipe.deals else seconds / (60 * (recipe.minutes or 1))


def _fall(done: float, final: float) -> float:
    return 1 - (1 - final) * min(max(done, 0), 1)


def plan_iteration(recipe: Recipe, iteration: int, deals: int, seconds: float) -> Plan:
    """The plan for the iteration that starts after this many iterations, deals and seconds."""
    ppo, imitation, teacher = recipe.ppo, recipe.imitation, recipe.teacher
    done = share_done(recipe, deals, seconds)
    warm_start = imitation.warm_start if imitation.records else 0
    self_play = done >= warm_start
    teacher_alone = bool(teacher.player) and done < teacher.warm_start
    can_play = bool(recipe.init_from or warm_start or (teacher.player and teacher.warm_start))
    practice = min(deals, max(iteration * GUARD_BATCH, done * GUARD_BUDGET))
    warm_up = min((iteration + 1) / WARM_UP_ITERATIONS, 1)
    decay = _fall((done - ppo.hold) / (1 - ppo.hold), FINAL_RATE) if done > ppo.hold else 1
    fading = (practice - FORCE_BIDS_UNTIL) / (FORCE_BIDS_FADED - FORCE_BIDS_UNTIL)
    return Plan(
        iteration=iteration,
        first_deal=deals,
        deals=min(ppo.batch_deals, recipe.deals - deals) if recipe.deals else ppo.batch_deals,
        self_play=self_play,
        imitation_weight=(imitation.weight if self_play else 1) if imitation.records else 0,
        teacher_weight=(1 if teacher_alone else teacher.weight) if teacher.player else 0,
        teacher_bids_only=teacher.bids_only,
        ppo_weight=0 if teacher_alone else 1,
        learning_rate=ppo.learning_rate * warm_up * decay,
        clip=ppo.clip,
        estimate_weight=ppo.estimate_weight,
        card_entropy=ppo.card_entropy * _fall(done, ppo.final_entropy),
        call_entropy=ppo.call_entropy * _fall(done, ppo.final_entropy),
        call_prior=ppo.call_prior * _fall(done, FINAL_PRIOR),
        card_prior=ppo.card_prior * _fall(done, FINAL_PRIOR),
        capot_nudge=ppo.capot_nudge * _fall(done, FINAL_PRIOR),
        ending_weight=ppo.ending_weight,
        shaping=ppo.shaping * _fall(done / SHAPING_ENDS, ppo.final_shaping),
        forced_bid_share=0 if can_play else _fall(fading, 0),
        coinche_allowed=can_play or practice >= COINCHE_FROM,
        odd_auctions=recipe.odd_auctions * _fall(done, FINAL_ODD),
        capot_answers=CAPOT_ANSWERS if recipe.odd_auctions else 1,
    )
