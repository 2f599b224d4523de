"""Turn a failed validation into one sentence that names the key and the way out."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel, ValidationError

from flappylab.errors import FlappyError, nearest

NOT_SETTINGS = ("description", "policy_in_git", "like", "baseline", "family")  # of an experiment


def explain(
    error: ValidationError, model: type[BaseModel], families: Mapping[str, type[BaseModel]]
) -> tuple[str, str]:
    """The dotted key and its fault. A misspelt key comes first, as it also leaves one missing."""
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    path, value, context = (
        [str(part) for part in fault["loc"]],
        fault["input"],
        fault.get("ctx", {}),
    )
    key = ".".join(path)
    match fault["type"]:
        case "value_error":
            inner, _, problem = str(context["error"]).partition(": ")
            return ".".join([*path, inner]), problem
        case "extra_forbidden" if "." in path[-1]:
            outer, _, inner = path[-1].partition(".")
            return key, f"a file takes no dotted key; write `{outer}: {{{inner}: ...}}`"
        case "extra_forbidden" | "invalid_key":
            owners = [name for name, other in families.items() if key in set(_keys(other))]
            cause = (
                f"applies only to {' and '.join(owners)} experiments" if owners else "unknown key"
            )
            return key, f"{cause}; {nearest(key, [*_keys(model), *NOT_SETTINGS * bool(families)])}"
        case "missing":
            return key, "this key is missing"
        case "greater_than_equal" | "less_than_equal":
            limit = context.get("ge", context.get("le"))
            return key, f"{value} is out of range; the nearest valid value is {limit:,.15g}"
        case "too_short" | "too_long":
            few = fault["type"] == "too_short"
            bound = f"least {context['min_length']}" if few else f"most {context['max_length']}"
            return key, f"lists {context['actual_length']} values, but takes at {bound}"
        case "model_type":
            inner = ", ".join(name for name in _keys(model) if name.startswith(f"{key}."))
            return key, f"takes keys, not {value!r}: {inner}"
    problem = f"{fault['msg'].removeprefix('Input ').removeprefix('List ')}, not {value!r}"
    if isinstance(value, str) and value[:1] in ("−", "–", "—"):
        problem += f"; that is a Unicode minus, so type -{value[1:]}"
    elif fault["type"] == "bool_type":
        problem += "; write true or false"
    elif isinstance(value, str) and fault["type"] in ("int_type", "float_type"):
        problem += "; write it without quotes, commas or units, like 20000, 2e4 or 0.5"
    return key, problem


def checked[Checked: BaseModel](
    model: type[Checked], values: dict[str, Any], names: Mapping[str, str]
) -> Checked:
    """`names` gives the user's word for a key, where that differs."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        key, problem = explain(error, model, {})
        raise FlappyError(f"{names.get(key, key)}: {problem}") from None


def _keys(model: type[BaseModel]) -> Iterator[str]:
    for name, field in model.model_fields.items():
        yield name
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            yield from (f"{name}.{inner}" for inner in _keys(field.annotation))
