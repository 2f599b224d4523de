"""The errors and notices that users are meant to see."""

import difflib
import signal
import sys
from collections.abc import Callable, Iterable

SYNONYMS = {
    "alpha": "learning_rate",
    "lr": "learning_rate",
    "gamma": "discount",
    "seed": "seeds",
    "gap": "pipe_gap",
    "FlappyBird-v0": "flappylab/Gym-v0",
}


class FlappyError(ValueError):
    """A fault in a user's input or surroundings; the command line prints it without a traceback."""


class UserCodeError(FlappyError):
    """An exception in a user's own trainer or policy. The message holds its traceback."""


def nearest(word: object, choices: Iterable[str]) -> str:
    """A suggestion to end a message with."""
    choices = list(choices)
    ends = [choice for choice in choices if choice.endswith((f".{word}", f"/{word}-v0"))]
    best = ends or difflib.get_close_matches(SYNONYMS.get(str(word), str(word)), choices, 1)
    if best:
        return f"did you mean {best[0]}?"
    outermost = [choice for choice in choices if "." not in choice]
    return f"the choices are {', '.join(outermost)}" if outermost else "there are none"


def say(notice: str) -> None:
    """On standard error, above any progress bar."""
    from tqdm import tqdm  # slow to import, and most commands have nothing to say

    tqdm.write(notice, file=sys.stderr)


def run_command(command: Callable[[], object]) -> None:
    """As a program's last act."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as on Ctrl-C
    try:
        command()
    except FlappyError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        sys.exit(
            f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}"
        )
    except KeyboardInterrupt:
        sys.exit(130)
