"""Tables as CSV, Markdown and LaTeX. Whatever a cell holds stays text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from pylatexenc.latexencode import unicode_to_latex
from tabulate import tabulate

from flappylab.files import csv_bytes, write_file
from flappylab.reporting.statistics import Estimate

Cell = str | int | float | Estimate | None
Row = Mapping[str, Cell]
LONGEST_UNWRAPPED = 24  # characters in a column of a LaTeX table
SMALL = r"{\footnotesize\setlength{\tabcolsep}{4pt}%"
NUMBER = re.compile(r"[+-]?\d+(\.\d+)?(e[+-]?\d+)?")


def shown(cell: Cell) -> str:
    """Numbers to about three figures, with thousands marked."""
    if cell is None or isinstance(cell, str):
        return " ".join((cell or "").split())
    if isinstance(cell, Estimate):
        return "{} ({} to {})".format(*map(shown, cell))
    if isinstance(cell, int) or abs(cell) >= 99.95:
        return f"{cell:,.0f}"
    return f"{cell:.1f}" if abs(cell) >= 9.995 else f"{cell:.2f}"


def flat(rows: Sequence[Row]) -> list[dict[str, Cell]]:
    """The ends of each interval get columns of their own."""
    spanned = {name for row in rows for name, cell in row.items() if isinstance(cell, Estimate)}
    table: list[dict[str, Cell]] = [{} for _ in rows]
    for row, cells in zip(rows, table, strict=True):
        for name, cell in row.items():
            parts = cell if isinstance(cell, Estimate) else (cell, None, None)
            names = (name, f"{name} low", f"{name} high") if name in spanned else (name,)
            cells.update(zip(names, parts, strict=False))
    return table


def markdown(cell: Cell) -> str:
    return re.sub(r"[\\`*|<>\[\]$&~]|\b_|_\b", r"\\\g<0>", shown(cell))


def latex(cell: Cell) -> str:
    return unicode_to_latex(shown(cell), unknown_char_policy="unihex", unknown_char_warning=False)


def write_csv(path: Path, rows: Sequence[Row]) -> None:
    def stored(cell: Cell) -> Cell:
        if isinstance(cell, float):
            return f"{round(cell, 4):.12g}"
        is_formula = isinstance(cell, str) and cell.startswith(
            tuple("=+-@\t\r")
        )  # to a spreadsheet
        return f"'{cell}" if is_formula and not NUMBER.fullmatch(str(cell)) else cell

    table = flat(rows)
    lines = [table[0] if table else [], *(row.values() for row in table)]
    write_file(path, csv_bytes(list(map(stored, line)) for line in lines))


def plain_table(rows: Sequence[Row], style: str = "simple") -> str:
    text = markdown if style == "pipe" else shown
    cells = [[text(cell) for cell in row.values()] for row in rows]
    align = ["right" if numeric else "left" for numeric in _numeric(rows)]
    return tabulate(cells, list(map(text, rows[0])), style, disable_numparse=True, colalign=align)


def latex_table(rows: Sequence[Row]) -> str:
    """As wide as the line. It needs only booktabs. Columns of long text share the spare room."""
    longest = {name: max(len(shown(row[name])) for row in rows) for name in rows[0]}
    shares = {name: size**0.5 for name, size in longest.items() if size > LONGEST_UNWRAPPED}
    fixed = sum(max(size, len(name)) for name, size in longest.items() if name not in shares)
    spare = rf"\linewidth-{0.52 * fixed:.1f}em-{2 * len(longest) - 2}\tabcolsep"
    columns = "".join(
        rf"p{{{shares[name] / sum(shares.values()):.3f}\dimexpr{spare}\relax}}"
        if name in shares
        else "lr"[numeric]
        for name, numeric in zip(longest, _numeric(rows), strict=True)
    )

    def line(cells: Iterable[Cell]) -> str:
        named = zip(longest, cells, strict=True)
        texts = (r"\raggedright " * (name in shares) + latex(cell) for name, cell in named)
        # The braces keep a row that starts with [ or * from being read as an argument.
        return "{}" + " & ".join(texts) + r" \tabularnewline"

    body = [line(row.values()) + r" \addlinespace[2pt]" * bool(shares) for row in rows]
    begin = (
        rf"\noindent\begin{{tabular*}}{{\linewidth}}{{@{{\extracolsep{{\fill}}}}{columns}@{{}}}}"
    )
    return "\n".join(
        [
            SMALL,
            begin,
            r"\toprule",
            line(longest),
            r"\midrule",
            *body,
            r"\bottomrule",
            r"\end{tabular*}}",
        ]
    )


def write_table(stem: Path, rows: Sequence[Row]) -> None:
    if rows:
        write_csv(stem.with_suffix(".csv"), rows)
        write_file(stem.with_suffix(".md"), f"{plain_table(rows, 'pipe')}\n".encode())
        write_file(stem.with_suffix(".tex"), f"{latex_table(rows)}\n".encode())


def _numeric(rows: Sequence[Row]) -> list[bool]:
    return [not any(isinstance(row[name], str | Estimate) for row in rows) for name in rows[0]]
