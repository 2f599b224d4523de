"""YAML as DVC reads it: version 1.2, by the same parser."""

import io
import math
import re
from itertools import chain
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from flappylab.errors import FlappyError

LARGEST_FILE = 1_000_000  # bytes
MOST_VALUES = 100_000


def read_yaml(path: Path) -> Any:
    if path.stat().st_size > LARGEST_FILE:
        raise FlappyError(f"{path} is over the limit of {LARGEST_FILE:,} bytes")
    try:
        return parse_yaml(path.read_text(encoding="utf-8-sig"), str(path))
    except UnicodeDecodeError:
        raise FlappyError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def parse_yaml(text: str, source: str) -> Any:
    _require_plain_spaces(text, source)
    try:
        reader = YAML(typ="safe")
        if _expanded_size(node := reader.compose(text), {}) <= MOST_VALUES:
            return None if node is None else reader.constructor.construct_document(node)
    except (YAMLError, ValueError, TypeError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = str(getattr(error, "problem", None) or error).split(" with value")[0]
        if re.search(r'duplicate key "\d+"', problem):
            problem += "; write a number without commas"
        raise FlappyError(
            f"{source}{f', line {mark.line + 1}' if mark else ''}: {problem}"
        ) from None
    raise FlappyError(
        f"{source}: its aliases (*name) refer to themselves, or give over {MOST_VALUES:,} values"
    )


def _expanded_size(node: Node | None, known: dict[int, float]) -> float:
    if node is None or isinstance(node, ScalarNode):
        return 1
    if id(node) not in known:
        known[id(node)] = math.inf  # as it stays if the node holds itself
        children = chain(*node.value) if isinstance(node, MappingNode) else node.value
        known[id(node)] = 1 + sum(_expanded_size(child, known) for child in children)
    return known[id(node)]


def _require_plain_spaces(text: str, source: str) -> None:
    """YAML takes a no-break space for a letter. It belongs only between words."""
    for number, line in enumerate(text.splitlines(), 1):
        if re.search(r"(?<![\w.])\xa0|\xa0(?![\w%])", line.partition("#")[0]):
            raise FlappyError(f"{source}, line {number}: replace its no-break space by a plain one")


def yaml_text(data: object) -> str:
    writer, text = YAML(), io.StringIO()
    writer.dump(data, text)
    return text.getvalue()


def require_format(document: dict[str, Any], source: object, newest: int) -> int:
    """Return the document's format. One that names none has the first."""
    if (version := document.get("format", 1)) not in range(1, newest + 1):
        raise FlappyError(
            f"{source}: format is {version!r}, but this flappylab reads formats up to {newest}"
        )
    return int(version)
