"""A function in a user's own Python file, named as FILE.py:FUNCTION."""

import ast
import linecache
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import decode_source, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from flappylab.errors import FlappyError, UserCodeError, nearest

OUR_FOLDER = str(Path(__file__).parents[1])


class _Importer(MetaPathFinder, Loader):
    """It imports from text that was read earlier, so that a later edit cannot slip into a run,
    and a cluster's worker needs no copy of the files.
    """

    def __init__(self) -> None:
        self._code: dict[Path, str] = {}
        self._imported: list[str] = []

    def run(self, code: dict[Path, str]) -> ModuleType:
        """The first file. Earlier modules are forgotten, so that no seed sees another's state."""
        while self._imported:
            sys.modules.pop(self._imported.pop(), None)
        sys.meta_path[:] = [self, *(finder for finder in sys.meta_path if finder is not self)]
        self._code, path = code, next(iter(code))
        name = f"user_{path.stem}" if path.stem in sys.modules else path.stem
        module = sys.modules[name] = module_from_spec(self._spec(name, path))
        self.exec_module(module)
        return module

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        place = next(iter(self._code)).parent.joinpath(*name.split("."))
        for file in _module_files(place):
            if file in self._code:
                return self._spec(name, file)
        if any(place in file.parents for file in self._code):  # a folder without __init__.py
            self._imported.append(name)
            return ModuleSpec(name, None, is_package=True)
        return None

    def exec_module(self, module: ModuleType) -> None:
        text = self._code[Path(file := str(module.__file__))]
        linecache.cache[file] = len(text), None, text.splitlines(True), file
        exec(compile(text, file, "exec"), vars(module))

    def _spec(self, name: str, file: Path) -> Any:
        self._imported.append(name)
        folders = [str(file.parent)] if file.name == "__init__.py" else None
        return spec_from_file_location(name, file, loader=self, submodule_search_locations=folders)


_IMPORTER = _Importer()


def split_reference(reference: str) -> tuple[str, str] | None:
    file, _, name = reference.rpartition(":")
    return (file, name) if file.endswith(".py") and name.isidentifier() else None


def read_code(path: Path, function: str) -> dict[Path, str]:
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
            if len(code) == 1:
                _require_name(tree, function, path)
            waiting += _imported_files(tree, file, path.absolute().parent)
    return code


def load_function(code: dict[Path, str], name: str) -> Callable[..., Any]:
    with users_errors():
        module = _IMPORTER.run(code)
    if not callable(function := getattr(module, name, None)):
        raise FlappyError(f"{name} in {module.__file__} is not a function")
    return function


def _require_name(tree: ast.Module, name: str, path: Path) -> None:
    """Without running the file."""
    nodes = list(ast.walk(tree))
    defined = [node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    others = [node.id for node in nodes if isinstance(node, ast.Name)]
    others += [node.asname or node.name for node in nodes if isinstance(node, ast.alias)]
    if not {name, "*"} & {*defined, *others}:
        raise FlappyError(f"{path} has no function {name}; {nearest(name, defined)}")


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
            if not frame.filename.startswith((OUR_FOLDER, "<frozen"))
            and "contextlib" not in frame.filename
        ]
        raise UserCodeError(f"your code failed:\n{''.join(described.format()).rstrip()}") from None


def guarded(function: Callable[..., Any]) -> Callable[..., Any]:
    return users_errors()(function)


def _module_files(place: Path) -> tuple[Path, Path]:
    return place / "__init__.py", place.with_name(f"{place.name}.py")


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
                yield from (
                    path for path in _module_files(place) if path.is_file() and root in path.parents
                )
