"""A setting that lists values makes its experiment a sweep over their grid."""

import itertools
import math
from collections.abc import Sequence

from flappylab.errors import FlappyError
from flappylab.settings.common import Models, Settings
from flappylab.settings.layers import Layer, Tree, flatten, merged, place_of, resolve, unflatten

MOST_POINTS = 1000


def resolve_points(models: Models, family: str, layers: Sequence[Layer]) -> list[Settings]:
    """One set of settings for each point of the grid; just one if nothing lists values."""
    list_keys, leaves = models[family].list_keys, flatten(merged(layers))
    axes = {key: values for key, values in leaves.items() if _is_axis(key, values, list_keys)}
    for key, values in axes.items():
        if key == "seeds":
            raise FlappyError(f"{place_of(key, layers)}: is a count, such as 20, not a list")
        if key == "first_seed":
            raise FlappyError(f"{place_of(key, layers)}: is one seed's number, not a list")
        is_one_list = len(values) == 1 and isinstance(values[0], list)
        repeats = any(values.count(value) > 1 for value in values[:MOST_POINTS])
        if (len(values) < 2 and not is_one_list) or repeats:
            raise FlappyError(
                f"{place_of(key, layers)}: a sweep lists two or more different values"
            )
    if (count := math.prod(map(len, axes.values()))) > MOST_POINTS:
        place = place_of(next(iter(axes)), layers)
        raise FlappyError(f"{place}: this sweep has {count:,} points; the limit is {MOST_POINTS:,}")
    fixed = [(prefix, _without_axes(layer, list_keys)) for prefix, layer in layers]
    prefixes = [place_of(key, layers).removesuffix(key) for key in axes]
    return [
        resolve(
            models,
            family,
            fixed + [(p, unflatten({k: v})) for p, k, v in zip(prefixes, axes, point, strict=True)],
        )
        for point in itertools.product(*axes.values())
    ]


def _is_axis(key: str, value: object, list_keys: Sequence[str]) -> bool:
    if key in list_keys:
        return isinstance(value, list) and any(isinstance(item, list) for item in value)
    return isinstance(value, list)


def _without_axes(tree: Tree, list_keys: Sequence[str]) -> Tree:
    return {
        key: _without_axes(value, ()) if isinstance(value, dict) else value
        for key, value in tree.items()
        if not _is_axis(key, value, list_keys)
    }
