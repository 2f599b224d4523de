"""Settings come in layers: a family's defaults, an experiment's own keys, then `--set`."""

import json
from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from flappylab.errors import FlappyError
from flappylab.settings.common import SCHEDULE_KEYS, Models, Settings
from flappylab.settings.messages import explain
from flappylab.settings.yaml_text import parse_yaml

Tree = dict[str, Any]
Layer = tuple[str, Tree]  # how a message names its keys, and the keys


def resolve(models: Models, family: str, layers: Sequence[Layer]) -> Settings:
    model = models[family]
    layers = [
        (prefix, {model.renamed.get(key, key): value for key, value in layer.items()})
        for prefix, layer in layers
    ]
    try:
        return model.model_validate(merged([("", model.defaults), *layers]))
    except ValidationError as error:
        key, problem = explain(error, model, models)
        raise FlappyError(f"{place_of(key, layers)}: {problem}") from None


def stored_form(settings: Settings) -> Tree:
    return {"family": settings.family} | settings.model_dump()


def from_stored_form(models: Models, stored: object, source: object) -> Settings:
    if not isinstance(stored, dict) or str(stored.get("family")) not in models:
        raise FlappyError(f"{source} does not hold a run's settings")
    values = {key: value for key, value in stored.items() if key not in ("format", "family")}
    return resolve(models, stored["family"], [(f"{source}: ", values)])


def place_of(key: str, layers: Sequence[Layer]) -> str:
    """The key as named by the last layer that sets it."""
    setters = [prefix for prefix, layer in layers if _mentions(layer, key)]
    return (setters or [layers[-1][0]])[-1] + key


def merged(layers: Sequence[Layer]) -> Tree:
    tree: Tree = {}
    for _, layer in layers:
        tree = _merge(tree, layer)
    return tree


def flatten(tree: Tree, prefix: str = "") -> Tree:
    """The leaves, by dotted key."""
    leaves: Tree = {}
    for key, value in tree.items():
        nested = isinstance(value, dict)
        leaves |= flatten(value, f"{prefix}{key}.") if nested else {f"{prefix}{key}": value}
    return leaves


def unflatten(leaves: Tree) -> Tree:
    tree: Tree = {}
    for key, value in leaves.items():
        *parents, leaf = key.split(".")
        branch = tree
        for parent in parents:
            branch = branch.setdefault(parent, {})
        branch[leaf] = value
    return tree


def parse_assignments(assignments: Sequence[str], option: str = "--set") -> Tree:
    leaves: Tree = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not (key and equals and text):
            raise FlappyError(f"{option} {assignment}: write KEY=VALUE, such as rewards.crash=-500")
        if _mentions(leaves, key):
            raise FlappyError(f"{option} {key}: given more than once")
        is_path = key == "gap_tops" and text != "null"
        leaves[key] = text if is_path else parse_yaml(text, f"{option} {key}")
    return unflatten(leaves)


def plain(tree: Tree) -> Tree:
    """With NumPy's numbers, tuples, ranges and paths as YAML would give them."""

    def simpler(value: Any) -> object:
        if isinstance(value, range):
            return list(value)
        return value.tolist() if hasattr(value, "tolist") else str(value)

    return json.loads(json.dumps(tree, default=simpler))


def as_written(value: object) -> str:
    """A value as params.yaml would have it."""
    return json.dumps(value, ensure_ascii=False).strip('"').removesuffix(".0")


def setting_values(settings: Settings) -> dict[str, str]:
    return {key: as_written(value) for key, value in flatten(settings.model_dump()).items()}


def differences(*runs: Settings) -> dict[str, list[str]]:
    """Each run's values of the settings on which they do not all agree."""
    values = [setting_values(settings) for settings in runs]
    columns = {key: [run.get(key, "null") for run in values] for keys in values for key in keys}
    return {key: column for key, column in columns.items() if len(set(column)) > 1}


def changes(settings: Settings, original: Settings) -> dict[str, list[str]]:
    """The differences that make a variant. The number of seeds and the checks change no score."""
    changed = differences(settings, original).items()
    return {key: pair for key, pair in changed if key.split(".")[0] not in ("seeds", "checks")}


def departures(settings: Settings, original: Settings) -> list[str]:
    """The changes in words."""
    if settings.family != original.family:
        return [f"it is a {settings.family} experiment, not a {original.family} one"]
    changed = changes(settings, original).items()
    return [f"{key} is {ours}, not {theirs}" for key, (ours, theirs) in changed]


def _merge(base: Tree, top: Tree) -> Tree:
    if "schedule" in base and top.get("schedule", base["schedule"]) != base["schedule"]:
        # Another schedule inherits only the keys that it has a use for.
        kept = ("start", *SCHEDULE_KEYS.get(str(top["schedule"]), ()))
        base = {key: value for key, value in base.items() if key in kept}
    tree = base | top
    for key, value in top.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            tree[key] = _merge(base[key], value)
    return tree


def _mentions(layer: Tree, key: str) -> bool:
    leaves = flatten(layer)
    return any(f"{leaf}.".startswith(f"{key}.") or key.startswith(f"{leaf}.") for leaf in leaves)
