"""A function in a user's own Python file, named as FILE.py:FUNCTION."""

import ast
import linecache
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

from flappylab.errors import FlappyError, UserCodeError, nearest

PACKAGE = Path(__file__).parents[1]


def split_reference(reference: str) -> tuple[str, str] | None:
    file, _, name = reference.rpartition(":")
    return (file, name) if file.endswith(".py") and name.isidentifier() else None


def read_code(path: Path) -> dict[Path, str]:
    """The file, and then all that it imports from its own folder and below."""
    if not path.is_file():
        raise FlappyError(f"there is no file {path}")
    code, waiting = dict[Path, str](), [path.absolute()]
    while waiting:
        if (file := waiting.pop(0)) not in code:
            try:
                code[file] = decode_source(file.read_bytes())
                tree = ast.parse(code[file], str(file))
            except (SyntaxError, ValueError) as error:
                raise UserCodeError(f"{file} is not valid Python: {error}") from None
            waiting += _imported_files(tree, file, path.absolute().parent)
    return code


def load_function(code: dict[Path, str], name: str) -> Callable[..., Any]:
    """From the text that was read, so that a later edit cannot slip into a run."""
    path, text = next(iter(code.items()))
    for file, source in code.items():
        linecache.cache[str(file)] = len(source), None, source.splitlines(True), str(file)
    copy = Path(_scratch().name, str(abs(hash(tuple(code.values())))))
    for file in list(code)[1:]:
        (target := copy / file.relative_to(path.parent)).parent.mkdir(parents=True, exist_ok=True)
        target.write_text(code[file], encoding="utf-8")
    sys.path[:0] = [str(copy)] * (str(copy) not in sys.path)
    module = sys.modules[f"flappylab_user_{path.stem}"] = ModuleType(f"flappylab_user_{path.stem}")
    module.__file__ = str(path)
    with users_errors():
        exec(compile(text, path, "exec"), vars(module))
    if not callable(function := getattr(module, name, None)):
        functions = [key for key, value in vars(module).items() if callable(value)]
        raise FlappyError(f"{path} has no function {name}; {nearest(name, functions)}")
    return function


@contextmanager
def users_errors() -> Iterator[None]:
    """Turn an exception into a message with its traceback, without flappylab's own frames."""
    try:
        yield
    except (Exception, SystemExit) as error:
        described = traceback.TracebackException.from_exception(error)
        described.stack[:] = [
            frame
            for frame in described.stack
            if not frame.filename.startswith(str(PACKAGE)) and "contextlib" not in frame.filename
        ]
        raise UserCodeError(f"your code failed:\n{''.join(described.format()).rstrip()}") from None


def guarded(function: Callable[..., Any]) -> Callable[..., Any]:
    return users_errors()(function)


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    """It holds copies of the imported files, as a cluster's worker has none."""
    return tempfile.TemporaryDirectory()


def _imported_files(tree: ast.AST, file: Path, root: Path) -> Iterator[Path]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            base, modules = root, [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = file.parents[node.level - 1] if node.level else root
            modules = [f"{node.module or ''}.{alias.name}".strip(".") for alias in node.names]
        else:
            continue
        for module in modules:
            place = base
            for part in module.split("."):
                place /= part
                candidates = place.with_name(f"{part}.py"), place / "__init__.py"
                yield from (path for path in candidates if path.is_file() and root in path.parents)
