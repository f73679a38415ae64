"""The built-in learners. Importing them starts the JVM."""

from scl_moa.jvm import runtime

runtime.start()  # before CapyMOA is imported, which would start one unchecked

from scl_moa.learners.arf import ARF  # noqa: E402
from scl_moa.learners.neural.agem import AGEM  # noqa: E402
from scl_moa.learners.neural.er import ER  # noqa: E402
from scl_moa.learners.neural.naive import Naive  # noqa: E402

__all__ = ["AGEM", "ARF", "ER", "Naive"]
