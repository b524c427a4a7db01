"""The options that every command that judges players shares."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ...env import Rules

PLAYER_HELP = (
    "neural, tree, random, py:MODULE.NAME, a brain, a checkpoint, a run folder or RUN@best;"
    " add :expert, :beginner, :monkey or a skill such as :60 for a level."
)
RulesOption = Annotated[
    list[str] | None,
    typer.Option(
        "--rules",
        metavar="RULES",
        show_default=False,
        help="A preset, `all` or several with commas to mix them, or JSON with overrides, such as"
        ' {"preset": "classique", "rounding": true}.'
        " [default: what the networks were trained on, or classique]",
    ),
]
SeedOption = Annotated[int, typer.Option(help="Fixes the deals and the players' random choices.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]
AnyRulesOption = Annotated[
    bool, typer.Option("--any-rules", help="Let a network play rules it was not trained on.")
]
ImportOption = Annotated[
    list[str] | None,
    typer.Option("--import", metavar="MODULE", help="Let a checkpoint import its network from this module."),
]
WorkersOption = Annotated[
    int | None,
    typer.Option(show_default=False, help="Processes to play on. [default: every core, if the job is long]"),
]
RayOption = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Play on this Ray cluster; 'local' starts a private one."),
]


def read_rules(options: list[str] | None) -> "list[Rules] | None":
    """The rule sets named by every `--rules`."""
    from ...env import InputError, Rules
    from ...env.io.text import parse_json
    from ...env.rules import rules_list

    found: list[Rules] = []
    for option in options or ():
        try:
            found += rules_list(
                parse_json(option) if option.lstrip().startswith(("{", "[")) else option.split(",")
            )
        except InputError as error:
            raise InputError(f"--rules: {error}") from None
    return found or None
