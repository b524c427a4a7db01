"""Rule sets: the presets, their options, and which combinations make sense."""

import contextlib
import dataclasses
import functools
import random
import re
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from .errors import InputError
from .io.names import LONGEST_NAME, folded, nearest
from .kernels.actions import BID_STEP, HIGHEST_BID, LOWEST_BID
from .kernels.cards import NONE
from .kernels.state import PUBLIC_STATE
from .seeds import derive_seed

# An option's place in its list is its code in the kernels and in a brain's input.
CHOICES = {
    "trump_choice": ("turned-card", "auction", "forced", "proposed"),
    "obligations": ("undertrump", "discard", "amsterdam", "rotterdam"),
    "scoring": ("classique", "coinche", "coinche-ffb", "contree-ffb", "contree-colver", "klaverjas"),
    "counting": ("bid-and-points", "bid", "points"),
}
# The options that say how a result is written down and when a match ends, not how a deal is played.
MATCH_OPTIONS = ("rounding", "match", "belote_cannot_finish", "void_deals_count")
SURCOINCHES = (3, 4)

_CLASSIQUE = {
    "trump_choice": "turned-card",
    "round2_allows_turned_suit": True,
    "max_bid": None,
    "sa_ta": False,
    "obligations": "undertrump",
    "belote": True,
    "declarations": False,
    "roem": False,
    "scoring": "classique",
    "litige": True,
    "rounding": False,
    "match": "1000 points",
    "belote_cannot_finish": False,
}
_ANNONCES = _CLASSIQUE | {"round2_allows_turned_suit": False, "declarations": True, "litige": False}
_COINCHE = _ANNONCES | {
    "trump_choice": "auction",
    "max_bid": HIGHEST_BID,
    "obligations": "discard",
    "scoring": "coinche",
    "rounding": True,
    "match": "2000 points",
    "belote_cannot_finish": True,
}
_CONTREE = _COINCHE | {
    "max_bid": 160,
    "declarations": False,
    "scoring": "contree-ffb",
    "belote_cannot_finish": False,
}
_KLAVERJAS = _ANNONCES | {
    "trump_choice": "forced",
    "obligations": "amsterdam",
    "belote": False,
    "declarations": False,
    "roem": True,
    "scoring": "klaverjas",
    "match": "16 deals",
}
_PRESETS: dict[str, dict[str, Any]] = {
    "classique": _CLASSIQUE,
    "classique-annonces": _ANNONCES,
    "coinche": _COINCHE,
    "coinche-sa-ta": _COINCHE | {"sa_ta": True},
    "contree": _CONTREE,
    "contree-colver": _CONTREE | {"scoring": "contree-colver", "rounding": False},
    "klaverjas-amsterdam": _KLAVERJAS,
    "klaverjas-rotterdam": _KLAVERJAS | {"obligations": "rotterdam"},
}
PRESETS = tuple(_PRESETS)
ALL_PRESETS = "all"  # stands for them where several rule sets may be named

# The house rules. No preset sets them: one that is not given is the scoring scheme's own.
_PLAIN_HOUSE: dict[str, Any] = {
    "counting": "bid-and-points",
    "surcoinche": None,
    "must_outscore": None,
    "belote_counts": True,
    "void_deals_count": True,
}
_HOUSE_OF = {
    "classique": _PLAIN_HOUSE,
    "coinche": _PLAIN_HOUSE | {"surcoinche": 4, "must_outscore": True},
    "coinche-ffb": _PLAIN_HOUSE | {"surcoinche": 4, "must_outscore": True},
    "contree-ffb": _PLAIN_HOUSE | {"surcoinche": 4, "must_outscore": False},
    "contree-colver": _PLAIN_HOUSE | {"surcoinche": 3, "must_outscore": False},
    "klaverjas": _PLAIN_HOUSE,
}
HOUSE_OPTIONS = tuple(_PLAIN_HOUSE)
OPTIONS = (*_CLASSIQUE, *HOUSE_OPTIONS)


@dataclasses.dataclass(frozen=True, init=False, repr=False)
class Rules:
    """A preset with any of its options overridden: `Rules("classique", rounding=True)`.

    Two rule sets are equal when their options are, whichever preset they started from.
    """

    preset: str = dataclasses.field(compare=False)
    trump_choice: str
    round2_allows_turned_suit: bool
    max_bid: int | None
    sa_ta: bool
    obligations: str
    belote: bool
    declarations: bool
    roem: bool
    scoring: str
    litige: bool
    rounding: bool
    match: str
    belote_cannot_finish: bool
    counting: str
    surcoinche: int | None
    must_outscore: bool | None
    belote_counts: bool
    void_deals_count: bool

    def __init__(self, preset: str, **overrides: Any) -> None:
        preset = _one_of("preset", preset, PRESETS)
        given = {name: _checked(name, value) for name, value in _named(overrides, OPTIONS).items()}
        options = _settled(_PRESETS[preset] | given, given)
        self.__setstate__({"preset": preset, **options, **_settled_house(options, given)})

    def __setstate__(self, state: Mapping[str, Any]) -> None:
        # An older pickle has no house rules.
        vars(self).update(_HOUSE_OF[state["scoring"]], **state)

    @staticmethod
    def of(rules: "RulesLike") -> "Rules":
        """Read a preset's name, or a mapping with `preset` and overrides."""
        if isinstance(rules, Rules):
            return rules
        if isinstance(rules, str):
            return _preset(rules)
        if not isinstance(rules, Mapping):
            found = reprlib.repr(rules)
            raise InputError(f"rules are a preset's name or a table with a `preset` key, not {found}")
        options = _named(rules, ("preset", *OPTIONS))
        if "preset" not in options:
            raise InputError(f"rules with overrides need a `preset` key, one of: {', '.join(PRESETS)}")
        return Rules(**options)

    @property
    def overrides(self) -> dict[str, Any]:
        """The options that differ from the preset's, and the house rules that differ from the scheme's."""
        defaults = _PRESETS[self.preset] | _HOUSE_OF[self.scoring]
        return {name: getattr(self, name) for name in OPTIONS if getattr(self, name) != defaults[name]}

    @property
    def match_points(self) -> int:
        """The score that ends a match, or 0 if it lasts a fixed number of deals."""
        number, unit = self.match.split()
        return int(number) if unit == "points" else 0

    @property
    def match_deals(self) -> int:
        """The number of deals in a match, or 0 if it is played to a score."""
        return 0 if self.match_points else int(self.match.split()[0])

    def to_json(self) -> str | dict[str, Any]:
        """The form stored in records and recipes, which `Rules.of` reads back."""
        return {"preset": self.preset, **self.overrides} if self.overrides else self.preset

    def __str__(self) -> str:
        changes = ", ".join(f"{name}={str(value).lower()}" for name, value in self.overrides.items())
        return f"{self.preset} ({changes})" if changes else self.preset

    def __repr__(self) -> str:
        changes = "".join(f", {name}={value!r}" for name, value in self.overrides.items())
        return f"Rules({self.preset!r}{changes})"


RulesLike: TypeAlias = str | Mapping[str, Any] | Rules


@functools.lru_cache(maxsize=64)
def _preset(name: str) -> Rules:
    return Rules(name)


def _one_of(what: str, value: object, known: Sequence[str]) -> str:
    text = folded(value[:LONGEST_NAME]) if isinstance(value, str) else ""
    if text in known:
        return text
    hint = f"did you mean {meant!r}? " if (meant := nearest(text, known)) else ""
    raise InputError(f"unknown {what} {reprlib.repr(value)}: {hint}choose from {', '.join(known)}")


def _named(options: Mapping[str, Any], known: Sequence[str]) -> dict[str, Any]:
    """The options under their exact names."""
    named = {}
    for spelling, value in options.items():
        name = _one_of("rule option", spelling, known)
        if name in named:
            raise InputError(f"the rule option {name} is given twice")
        named[name] = value
    return named


def _checked(name: str, value: Any) -> Any:
    shown = reprlib.repr(value)
    if name in CHOICES:
        return _one_of(name, value, CHOICES[name])
    if value is None and name in ("max_bid", "surcoinche", "must_outscore"):
        return None
    if name == "surcoinche":
        if isinstance(value, Real) and value in SURCOINCHES:
            return int(float(value))
        raise InputError(f"surcoinche is 3 or 4, the number that it multiplies by, not {shown}")
    if name == "max_bid":
        if isinstance(value, Real) and value in range(LOWEST_BID, HIGHEST_BID + 1, BID_STEP):
            return int(float(value))
        raise InputError(f"max_bid is a multiple of 10 from {LOWEST_BID} to {HIGHEST_BID}, not {shown}")
    if name == "match":
        if found := re.fullmatch(r"([1-9][0-9]{0,5}) *(point|deal|)s?", folded(str(value)[:LONGEST_NAME])):
            return f"{found[1]} {found[2] or 'point'}s"
        raise InputError(
            f"match is a target such as '1000 points' or a length such as '16 deals', not {shown}"
        )
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} is true or false, not {shown}")
    return bool(value)


def _settled(options: dict[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Refuse contradictions. An inherited option that no longer applies is switched off."""
    choice, scoring = options["trump_choice"], options["scoring"]
    auction, klaverjas = choice == "auction", scoring == "klaverjas"
    if auction != (scoring not in ("classique", "klaverjas")):
        reason = "has no bids to score" if auction else "needs the bids of trump_choice = auction"
        raise InputError(f"scoring = {scoring} contradicts trump_choice = {choice}: it {reason}")
    for name, fits in (("roem", klaverjas), ("belote", not klaverjas), ("declarations", not klaverjas)):
        if options[name] and not fits:
            raise InputError(f"{name} = true contradicts scoring = {scoring}, which does not count it")
    dependents = (
        ("round2_allows_turned_suit", choice == "turned-card", "trump_choice = turned-card"),
        ("max_bid", auction, "trump_choice = auction"),
        ("sa_ta", auction, "trump_choice = auction"),
        ("litige", scoring == "classique", "scoring = classique"),
        ("belote_cannot_finish", options["belote"], "belote = true"),
        ("belote_cannot_finish", options["match"].endswith("points"), "a match played to a number of points"),
    )
    for name, applies, condition in dependents:
        if not applies:
            if given.get(name):
                raise InputError(f"{name} contradicts the other options: it needs {condition}")
            options[name] = None if name == "max_bid" else False
    if auction and options["max_bid"] is None:
        options["max_bid"] = HIGHEST_BID
    return options


def _settled_house(options: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The house rules: the scheme's own, but for those given. Refuse one that cannot apply."""
    auction = options["trump_choice"] == "auction", "trump_choice = auction"
    not_colver = options["scoring"] != "contree-colver", "another scoring than contree-colver"
    needs = {
        "counting": (auction, not_colver),
        "surcoinche": (auction,),
        "must_outscore": (auction,),
        "belote_counts": (auction,),
        "void_deals_count": ((options["match"].endswith("deals"), "a match of a number of deals"),),
    }
    house = dict(_HOUSE_OF[options["scoring"]])
    for name, conditions in needs.items():
        if given.get(name) not in (None, house[name]):
            if unmet := [condition for holds, condition in conditions if not holds]:
                raise InputError(f"{name} contradicts the other options: it needs {unmet[0]}")
            house[name] = given[name]
    return house


def house_rules(rules: Rules) -> dict[str, Any]:
    """The house rules that are not the scoring scheme's own."""
    own = _HOUSE_OF[rules.scoring]
    return {name: getattr(rules, name) for name in HOUSE_OPTIONS if getattr(rules, name) != own[name]}


def without_house_rules(rules: Rules) -> Rules:
    return Rules(rules.preset, **{name: getattr(rules, name) for name in _CLASSIQUE})


def play_differences(one: Rules, other: Rules) -> list[str]:
    """The options in which two rule sets differ, leaving out `MATCH_OPTIONS` and what `scoring` implies."""
    ours, theirs = (
        {name: getattr(rules, name) for name in _CLASSIQUE} | house_rules(rules) for rules in (one, other)
    )
    return [name for name in OPTIONS if name not in MATCH_OPTIONS and ours.get(name) != theirs.get(name)]


def _spelt_out(rules: Any) -> list[Any]:
    name = rules.get("preset") if isinstance(rules, Mapping) else rules
    if not isinstance(name, str) or name.strip().lower() != ALL_PRESETS:
        return [rules]
    return [{**rules, "preset": preset} if isinstance(rules, Mapping) else preset for preset in PRESETS]


def rules_list(rules: RulesLike | Iterable[RulesLike], *, most: int | None = None) -> tuple[Rules, ...]:
    """Read one rule set or several, and refuse more than `most`."""
    several = isinstance(rules, Iterable) and not isinstance(rules, str | Mapping)
    spelt = [one for each in (rules if several else [rules]) for one in _spelt_out(each)]  # pyright: ignore
    if most is not None and len(spelt) > most:
        raise InputError(f"{len(spelt):,} rule sets are over the limit of {most}")
    if not (found := tuple(map(Rules.of, spelt))):
        raise InputError("rules must name at least one preset")
    return found


# How often clubs play each preset or a variant of it, and each value of an option. These are guesses.
_PRESET_WEIGHTS = dict(zip(PRESETS, (13, 9, 17, 14, 24, 5, 10, 8), strict=True))
_USUAL_MAX_BIDS = (160, 180, 250, HIGHEST_BID)
_TARGETS = (500, 501, 701, 1000, 1001, 1500, 2000, 2500, 3000)
_LENGTHS = (4, 6, 8, 10, 12, 16, 20, 24, 32)
_SWITCH_CHANCES = {
    "round2_allows_turned_suit": 0.4,
    "sa_ta": 0.2,
    "belote": 0.1,
    "declarations": 0.2,
    "roem": 0.15,
    "litige": 0.35,
    "rounding": 0.3,
    "belote_cannot_finish": 0.3,
    "must_outscore": 0.3,
    "belote_counts": 0.25,
    "void_deals_count": 0.4,
}
MAX_RANDOM_RULES = 100_000


def _random_variant(chance: random.Random) -> Rules:
    """A preset with each option changed now and then. A change that contradicts the others is left out."""
    preset = chance.choices(PRESETS, list(_PRESET_WEIGHTS.values()))[0]
    rules, overrides = _preset(preset), {}

    def change(share: float, name: str, *values: Any) -> None:
        nonlocal rules
        if chance.random() < share:
            value = values[int(chance.random() * len(values))]
            with contextlib.suppress(InputError):
                rules = Rules(preset, **overrides | {name: value})
                overrides[name] = value

    change(0.5, "trump_choice", "turned-card", "forced", "proposed", "proposed")
    change(0.35, "scoring", "coinche", "coinche-ffb", "coinche-ffb", "contree-ffb")
    change(0.25, "obligations", *CHOICES["obligations"])
    change(0.5, "max_bid", *_USUAL_MAX_BIDS)
    change(0.1, "max_bid", *range(LOWEST_BID, HIGHEST_BID + 1, BID_STEP))
    change(0.35, "match", *(f"{points} points" for points in _TARGETS))
    change(0.25, "match", *(f"{deals} deals" for deals in _LENGTHS))
    change(0.45, "counting", "bid", "points")
    change(0.5, "surcoinche", *SURCOINCHES)
    for name, share in _SWITCH_CHANCES.items():
        change(share, name, not getattr(rules, name))
    return rules


def random_rules(count: int, seed: int) -> tuple[Rules, ...]:
    """Distinct rule sets over every option, mostly near what clubs play. A larger count extends the list."""
    if not 0 <= count <= MAX_RANDOM_RULES:
        raise InputError(f"random rule sets number from 0 to {MAX_RANDOM_RULES:,}, not {count:,}")
    chance, found = random.Random(derive_seed("rules", seed)), {}
    while len(found) < count:
        found.setdefault(_random_variant(chance))
    return tuple(found)


@functools.lru_cache(maxsize=4096)
def _blank_bytes(rules: Rules) -> bytes:
    table = np.zeros(1, PUBLIC_STATE)
    for name in ("calls", "cards", "players", "belotes", "top_ranks", "turned", "offered"):
        table[name] = NONE
    for name in ("trump", "level", "taker", "best", "winner", "last_winner"):
        table[name] = NONE
    for name in PUBLIC_STATE["rules"].names or ():
        value = getattr(rules, name)
        table["rules"][name] = CHOICES[name].index(value) if name in CHOICES else value or 0
    return table.tobytes()


def blank_tables(rules: Iterable[Rules]) -> np.ndarray:
    """One `PUBLIC_STATE` record for each rule set, before any card is dealt."""
    return np.frombuffer(bytearray(b"".join(map(_blank_bytes, rules))), PUBLIC_STATE)
