"""Trained learners, for use on new rows. Importing it starts the JVM."""

import scl_moa.learners  # noqa: F401  (starts the JVM before CapyMOA is imported)
from scl_moa.models.model import Model, load_model

__all__ = ["Model", "load_model"]
