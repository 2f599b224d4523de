"""A run's folder: its format, reading and writing. docs/reference.md describes what is in it."""
