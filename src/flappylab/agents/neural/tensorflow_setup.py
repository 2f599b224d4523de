"""Start TensorFlow quietly, and so that results do not depend on the number of threads."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache


@cache
def start_tensorflow() -> None:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")  # workers share a GPU
    os.environ["KERAS_BACKEND"] = "tensorflow"
    with _without_notices(), _without_jax():
        import tensorflow as tf

        # Threads inside an operation would change the order of its sums.
        tf.config.threading.set_intra_op_parallelism_threads(1)
        tf.config.threading.set_inter_op_parallelism_threads(1)
        if tf.config.list_physical_devices("GPU"):
            tf.config.experimental.enable_op_determinism()
            tf.config.experimental.enable_tensor_float_32_execution(False)


@cache
def start_xla() -> None:
    """Only for those who compile with it, as it takes 60 MB."""
    import tensorflow as tf

    with _without_notices():
        tf.function(tf.negative, jit_compile=True, autograph=False)(tf.ones(1))


@contextmanager
def _without_jax() -> Iterator[None]:
    """TensorFlow would import it wherever it is installed, which takes 120 MB."""
    sys.modules.setdefault("jax", None)  # type: ignore[arg-type]
    try:
        yield
    finally:
        if sys.modules["jax"] is None:
            del sys.modules["jax"]


@contextmanager
def _without_notices() -> Iterator[None]:
    """The first ones are printed from C++ before the log level applies."""
    stderr = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
