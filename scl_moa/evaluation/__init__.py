"""Drives the Java loop. Importing it starts the JVM."""

import scl_moa.learners  # noqa: F401  (starts the JVM before CapyMOA is imported)
from scl_moa.evaluation.run import evaluate
from scl_moa.learners.serving import as_moa

__all__ = ["as_moa", "evaluate"]
