"""The one look of a progress bar."""

import sys

from tqdm import tqdm

LAYOUT = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"


def progress_bar(label: str, total: float) -> tqdm:
    """On standard error. Work that is soon done shows none."""
    interval = 0.2 if sys.stderr.isatty() or "ipykernel" in sys.modules else 10
    return tqdm(
        desc=label, total=total, bar_format=LAYOUT, mininterval=interval, miniters=0, delay=1
    )
