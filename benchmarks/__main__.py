"""`python -m benchmarks [PART...]` prints one Markdown table for each part."""

import argparse
import importlib
import sys

import cpuinfo
from tabulate import tabulate

from benchmarks.timing import CORES

PARTS = ("tabular", "pixels", "gym", "environments", "commands")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    chosen = parser.parse_args().parts or PARTS
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}; choose from {', '.join(PARTS)}")
    print(f"{cpuinfo.get_cpu_info().get('brand_raw')}, {len(CORES)} cores")
    for part in chosen:
        rows = []
        for row in importlib.import_module(f"benchmarks.{part}").measure():
            print(*row, sep="; ", file=sys.stderr)  # as progress
            rows.append(row)
        table = tabulate(rows[1:], rows[0], "github", disable_numparse=True)
        print(f"\n## {part}\n\n{table}", flush=True)
