"""A user's training function as an agent. It runs in a thread, and each round collects its log."""

import inspect
import random
import threading
import weakref
from annotationlib import Format
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from functools import partial
from typing import Any

import numpy as np

from flappylab.agents.agent import Round
from flappylab.agents.custom.recording import EnvMaker
from flappylab.agents.custom.settings import Custom
from flappylab.agents.function_policy import FunctionPolicy
from flappylab.agents.user_code import guarded, load_function, users_errors
from flappylab.errors import FlappyError
from flappylab.files import Files
from flappylab.settings.inputs import Inputs
from flappylab.state import Stateful

ROUND_SECONDS = 0.2
HALFWAY_STEPS = 1_000_000  # its budget is unknown, so the progress bar only creeps towards its end


class CustomAgent:
    device = None
    parts: Mapping[str, Stateful] = {}

    def __init__(self, settings: Custom, inputs: Inputs, seed: int) -> None:
        self.settings, self.steps, self._is_done = settings, 0, False
        random.seed(seed)  # so that code which uses the global generators repeats too
        np.random.seed(seed)
        train = load_function(inputs.code, settings.trainer.rpartition(":")[2])
        self._make_env = EnvMaker(settings, inputs.course, seed)
        # An annotation may name a type that is imported only for a type checker.
        signature = inspect.signature(train, annotation_format=Format.FORWARDREF)
        try:
            signature.bind(self._make_env, seed, **settings.options)
        except TypeError as error:
            call = f"{settings.trainer} is called as train(make_env, seed, **options)"
            raise FlappyError(f"options: {call}, but: {error}") from None
        self._result: Future[Any] = Future()
        work = partial(train, self._make_env, seed, **settings.options)
        threading.Thread(target=_run, args=(work, self._result), daemon=True).start()
        weakref.finalize(self, self._make_env.stop)

    @property
    def progress(self) -> float:
        return 1 if self._is_done else self.steps / (self.steps + HALFWAY_STEPS)

    @property
    def policy(self) -> FunctionPolicy:
        if not callable(function := self._result.result()):
            raise FlappyError(
                f"{self.settings.trainer} returned {function!r:.80}; it should return a function "
                "from a batch of observations to a batch of actions"
            )
        return FunctionPolicy(guarded(function), self.settings.setup, self.settings.history)

    def play_round(self) -> Round:
        self._is_done = bool(wait([self._result], ROUND_SECONDS).done)
        if self._is_done:
            self._result.result()
        episodes = self._make_env.take_episodes()
        self.steps += int(episodes["frames"].sum())
        return Round(episodes)

    def files(self) -> Files:
        """No policy is stored, as loading a function would run code."""
        return {}


def _run(train: Callable[[], Any], result: Future[Any]) -> None:
    try:
        with users_errors():
            result.set_result(train())
    except FlappyError as error:
        result.set_exception(error)
