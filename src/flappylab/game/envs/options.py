"""Each environment's options, checked."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, get_args

from flappylab.errors import FlappyError, nearest
from flappylab.game.course import Course, make_course
from flappylab.game.definitions import PACKAGE_REWARDS, Observation, Rewards, Setup
from flappylab.game.geometry import GAP, NARROWEST_GAP, SCREEN_HEIGHT, SCREEN_WIDTH, WIDEST_GAP
from flappylab.game.sprites import ARTICLE_LOOK, Background, BirdColour, Look, PipeColour

RENDER_MODES = ["human", "rgb_array"]
CLASSIC_ID, PIXELS_ID, GYM_ID = (f"flappylab/{name}-v0" for name in ("Classic", "Pixels", "Gym"))

_SHARED = {
    "gap_tops": None,
    "pipe_gap": GAP,
    "score_limit": None,
    "rewards": None,
    "render_mode": None,
    "bird_color": "red",
    "pipe_color": "green",
    "background": "day",
}
# The package's options that our copy of its game has with one value only.
_FIXED = {"screen_size": (SCREEN_WIDTH, SCREEN_HEIGHT), "audio_on": False, "debug": False}
DEFAULTS: dict[str, dict[str, Any]] = {
    CLASSIC_ID: _SHARED,
    PIXELS_ID: _SHARED | {"anti_aliasing": False},
    GYM_ID: _SHARED | _FIXED | {"use_lidar": True, "normalize_obs": True, "bird_color": "yellow"},
}
_REWARDS: dict[Observation, Rewards] = {
    "state": Rewards(pipe=2.0, alive=1.0, crash=-1000.0),
    "pixels": Rewards(pipe=1.0, alive=0.0, crash=-1.0),
    "features": PACKAGE_REWARDS._replace(near=math.nan),
    "lidar": PACKAGE_REWARDS,
}
_CHOICES: dict[str, Iterable[Any]] = {
    "render_mode": (None, *RENDER_MODES),
    "bird_color": get_args(BirdColour),
    "pipe_color": get_args(PipeColour),
    "background": (*get_args(Background), None),
    **dict.fromkeys(("use_lidar", "normalize_obs", "anti_aliasing"), (True, False)),
    **{name: (value,) for name, value in _FIXED.items()},
}


@dataclass(frozen=True)
class EnvOptions:
    setup: Setup
    rewards: Rewards
    course: Course
    score_limit: int | None = None
    render_mode: str | None = None
    look: Look = ARTICLE_LOOK


def read_options(env_id: str, given: Mapping[str, Any]) -> EnvOptions:
    if env_id not in DEFAULTS:
        raise FlappyError(f"env: there is no {env_id}; {nearest(env_id, DEFAULTS)}")
    for name, value in given.items():
        if name not in DEFAULTS[env_id]:
            raise FlappyError(
                f"{name}: not an option of {env_id}; {nearest(name, DEFAULTS[env_id])}"
            )
        choices = _CHOICES.get(name)
        if choices and (tuple(value) if isinstance(value, list) else value) not in choices:
            allowed = " or ".join(map(repr, choices))
            raise FlappyError(f"{name}: {env_id} takes {allowed}, not {value!r}")
    options = DEFAULTS[env_id] | dict(given)
    if options["pipe_gap"] not in range(NARROWEST_GAP, WIDEST_GAP + 1):
        raise FlappyError(f"pipe_gap: must be from {NARROWEST_GAP} to {WIDEST_GAP}")
    limit = options["score_limit"]
    if limit is not None and not (
        isinstance(limit, Real) and float(limit).is_integer() and float(limit) > 0
    ):
        raise FlappyError(f"score_limit: should be a whole number from 1, or None; not {limit!r}")
    observations: dict[str, Observation] = {CLASSIC_ID: "state", PIXELS_ID: "pixels"}
    setup = Setup(
        observations.get(env_id, "lidar" if options.get("use_lidar") else "features"),
        int(options["pipe_gap"]),
        anti_aliasing=bool(options.get("anti_aliasing")),
        normalised=bool(options.get("normalize_obs", True)),
    )
    return EnvOptions(
        setup,
        _rewards(_REWARDS[setup.observation], options["rewards"] or {}),
        make_course(options["gap_tops"], setup.game.gap_tops),
        None if limit is None else int(float(limit)),
        options["render_mode"],
        Look(options["bird_color"], options["pipe_color"], options["background"]),
    )


def env_of(setup: Setup) -> tuple[str, dict[str, Any]]:
    """The id and the options that give this setup."""
    options: dict[str, Any] = {"pipe_gap": setup.gap}
    if setup.observation == "state":
        return CLASSIC_ID, options
    if setup.observation == "pixels":
        return PIXELS_ID, options | {"anti_aliasing": setup.anti_aliasing}
    return GYM_ID, options | {
        "use_lidar": setup.observation == "lidar",
        "normalize_obs": setup.normalised,
    }


def _rewards(usual: Rewards, given: object) -> Rewards:
    names = [name for name, value in usual._asdict().items() if not math.isnan(value)]
    if not isinstance(given, Mapping):
        raise FlappyError(f"rewards: should be a dictionary with any of {', '.join(names)}")
    for name, value in given.items():
        if name not in names:
            raise FlappyError(f"rewards: this game has no {name!r}, only {', '.join(names)}")
        if not (isinstance(value, Real) and math.isfinite(value)):
            raise FlappyError(f"rewards: {name} should be a finite number, not {value!r}")
    return usual._replace(**{name: float(value) for name, value in given.items()})
