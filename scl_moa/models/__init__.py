"""Trained learners, for use on new rows. Importing it starts the JVM."""

import scl_moa.learners  # noqa: F401  (starts the JVM before CapyMOA is imported)
from scl_moa.models.model import Model, load_model
from scl_moa.models.new import new_model
from scl_moa.models.scores import Progress

__all__ = ["Model", "Progress", "load_model", "new_model"]
