"""Keras's defaults for Adam, apart from `adam.py` so that they can be had without TensorFlow."""

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-7
PYTORCH_EPSILON = 1e-8
