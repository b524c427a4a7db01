"""From a checkpoint, a module or another exporter's file to a checked brain on disk."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

import onnx
import torch
from torch import Tensor, nn

from ..env import OBSERVATION_VERSION, PRESETS, InputError, Rules
from ..env.deal import checked_observation_version
from ..env.io.files import write_atomically
from ..env.plugins import blaming
from ..env.rules import RulesLike, house_rules, random_rules, rules_list
from ..env.view import ViewArray
from ..models.checkpoint import LoadedPolicy, load_policy
from ..models.policy import Policy
from ..models.spec import NetworkSpec
from ..players.brain_bytes import MAX_BYTES, read_brain
from ..players.brain_file import checked_metadata, parse_model, sealed
from ..players.checkpoint import PolicyPlayer, policy_outputs
from ..players.loading import CHECKPOINT_SUFFIX, find_checkpoint
from ..players.search.belief import carry_belief
from . import foreign, parity
from .graph import trace, trace_brain
from .manifest import described, is_manifest, manifest_of, manifest_path, metadata_of
from .outside import OutsideBrain
from .positions import real_positions
from .size import check_size
from .storage import pack_tables, round_weights

CHECKED_RANDOM_RULES = 40
TRIAL_POSITIONS = 60  # before training
ONNX_SUFFIX = ".onnx"

Built = tuple[bytes, parity.Parity]


class Exported(NamedTuple):
    """A brain that has been written."""

    path: Path
    manifest: Path
    size: int  # in bytes
    parity: parity.Parity


def _check_destination(source: Path | None, out: Path) -> None:
    if out.is_dir() or not out.name:
        raise InputError(f"{out} is a folder: name the brain's file, such as {out / 'brain.onnx'}")
    if out.suffix == CHECKPOINT_SUFFIX:
        raise InputError(f"{out} is a checkpoint's name: give the brain one that ends in .onnx")
    if source and out.resolve() == source.resolve():
        raise InputError(f"{out} is the file to export: give the brain another name")
    folder = next(parent for parent in out.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"cannot write {out}: {folder} is not a folder that can be written to")
    manifest = manifest_path(out)
    if manifest.exists() and not is_manifest(manifest):
        raise InputError(
            f"the manifest of {out} would replace {manifest}, which is something else: use another name"
        )


def _positions(rules: Iterable[Rules], any_options: bool, count: int = parity.POSITIONS) -> ViewArray:
    drawn = random_rules(CHECKED_RANDOM_RULES if any_options else 0, seed=0)
    return real_positions(tuple(dict.fromkeys([*rules, *drawn])), count)


def check_positions(loaded: LoadedPolicy, count: int = parity.POSITIONS) -> tuple[ViewArray, parity.Outputs]:
    """Positions over all presets and the policy's own rules, with what the torch policy gives for them."""
    views = _positions([*map(Rules.of, PRESETS), *loaded.rules], loaded.any_options, count)
    return views, policy_outputs(loaded.policy, views)


def _stored(model: onnx.ModelProto, metadata: Mapping[str, Any], int8: bool) -> tuple[bytes, bytes]:
    """The file with exact weights, and the one to write."""
    pack_tables(model.graph)
    exact = content = sealed(model, metadata)
    if int8:
        round_weights(model.graph)
        content = sealed(model, {**metadata, "weights": "int8"})
    check_size(len(content), int8=int8)
    onnx.checker.check_model(content)
    return exact, content


def _checked(exact: bytes, content: bytes, views: ViewArray, expected: parity.Outputs) -> Built:
    found = parity.check_exact(exact, views, expected)
    return content, found if content is exact else parity.check_rounded(content, views, expected)


def _as_traced(name: str) -> AbstractContextManager[None]:
    """Tracing keeps one path through Python code, so a user's network may differ from its graph."""
    return blaming(name, "to run in ONNX Runtime as it does in torch")


def check_traceable(spec: NetworkSpec) -> None:
    """Before training: refuse a user's network that could not become a brain."""
    with torch.random.fork_rng(devices=[]):
        policy = Policy(spec).requires_grad_(False)
    views, expected = check_positions(LoadedPolicy(policy, (), {}), TRIAL_POSITIONS)
    content = trace(policy).SerializeToString()
    with _as_traced(spec.kind):
        parity.check_exact(content, views, expected)


def build_brain(loaded: LoadedPolicy, *, int8: bool = False) -> Built:
    """The bytes of a policy's brain, once they have passed every check."""
    files = _stored(trace(loaded.policy), metadata_of(loaded, int8=False), int8)
    return _checked(*files, *check_positions(loaded))


def _build_outside(brain: OutsideBrain, rules: tuple[Rules, ...], any_options: bool, int8: bool) -> Built:
    parameters = sum(map(Tensor.numel, brain.network.parameters()))
    metadata = described(rules, any_options, parameters, {"kind": brain.name})
    brain.fit_estimate(rules)
    files = _stored(trace_brain(brain.name, brain), metadata | {"observation_version": brain.version}, int8)
    views = _positions(rules, any_options)
    expected = brain.outputs(views)
    with _as_traced(brain.name):
        return _checked(*files, views, expected)


def _build_sealed(path: Path, rules: tuple[Rules, ...], any_options: bool) -> Built:
    name = str(path)
    model = parse_model(name, read_brain(name, path))
    further = foreign.as_brain(name, model)
    parameters = sum(math.prod(tensor.dims) for tensor in model.graph.initializer)
    metadata = described(rules, any_options, parameters, {})
    if not further:
        if any_options or any(map(house_rules, rules)):
            raise InputError(f"{name} cannot read house rules: its input `rules` has a fixed width")
        del metadata["house_rules"]
    content = sealed(model, metadata)
    if len(content) > MAX_BYTES:
        raise InputError(
            f"with its metadata {name} takes {len(content):,} bytes, over the limit of {MAX_BYTES:,}"
        )
    checked_metadata(name, content)
    return content, foreign.check_play(name, content, _positions(rules, any_options))


def _source_path(source: object) -> Path:
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a brain is made from a path or a torch.nn.Module, not {type(source).__name__}")
    # A run folder called `neural` is exported, and not the shipped brain of that name.
    return Path(source) if Path(source).exists() else find_checkpoint(source)


def _stated_rules(rules: RulesLike | Iterable[RulesLike] | None) -> tuple[Rules, ...]:
    if rules is None:
        raise InputError("say which rules the network was trained on: give --rules (rules= in Python)")
    return rules_list(rules)


def _refuse(source: str, **given: object) -> None:
    if unused := [name for name, value in given.items() if value]:
        raise InputError(f"`{unused[0]}` does not apply to {source}")


def export_brain(
    checkpoint: str | os.PathLike[str] | nn.Module,
    out: str | os.PathLike[str],
    *,
    int8: bool = False,
    imports: Sequence[str] = (),
    rules: RulesLike | Iterable[RulesLike] | None = None,
    any_options: bool = False,
    observation_version: int | None = None,
    sees_match: bool = False,
) -> Exported:
    """Write a network as a brain and its manifest. If a check fails, nothing is written.

    A belief that was trained for these weights is written beside the brain.

    Args:
        checkpoint: a checkpoint, a run folder for its newest one, `RUN@best`, `neural` or `neural@VERSION`;
            a module from float32 rows of `VectorEnv`'s observation to unmasked logits; or an `.onnx` file
            with a brain's inputs and outputs, to be sealed.
        out: the brain's path, usually ending in `.onnx`.
        int8: store the weights in a quarter of the space, at a small cost in precision.
        imports: the modules from which a checkpoint may import its network.
        rules: those that a module or an ONNX file was trained on.
        any_options: whether it also learnt every combination of their options.
        observation_version: the one that a module reads, by default `VectorEnv`'s.
        sees_match: whether a module learnt from match scores. If not, it is shown every deal at 0-0.

    Raises:
        InputError: the network or `out` cannot be used, or the brain would be over 2 MB.
        ParityError: the file does not play like the checkpoint.
    """
    out = Path(out).expanduser()
    of_a_module = {"observation_version": observation_version, "sees_match": sees_match}
    if isinstance(checkpoint, nn.Module):
        _check_destination(None, out)
        version = OBSERVATION_VERSION if observation_version is None else observation_version
        brain = OutsideBrain(checkpoint, checked_observation_version(version), sees_match=sees_match)
        return _written(_build_outside(brain, _stated_rules(rules), any_options, int8), out)
    _check_destination(path := _source_path(checkpoint), out)
    if path.suffix.lower() == ONNX_SUFFIX and not path.is_dir():
        _refuse("an ONNX file, which is sealed as it is", int8=int8, **of_a_module)
        return _written(_build_sealed(path, _stated_rules(rules), any_options), out)
    _refuse(
        "a checkpoint, which says how it was trained", rules=rules, any_options=any_options, **of_a_module
    )
    loaded = load_policy(path, imports)
    built = build_brain(loaded, int8=int8)
    exported, weights = _written(built, out), PolicyPlayer("", loaded.policy, loaded.rules)
    carry_belief(path, weights.fingerprint, out, checked_metadata("", built[0])["checksum"])
    return exported


def _written(built: Built, out: Path) -> Exported:
    content, found = built
    manifest = manifest_of(content)
    write_atomically(out, content)
    write_atomically(manifest_path(out), manifest)
    return Exported(out, manifest_path(out), len(content), found)
