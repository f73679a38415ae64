"""The built-in learners. Importing them starts the JVM."""

from scl_moa.jvm import runtime

runtime.start()  # before CapyMOA is imported, which would start one unchecked

from scl_moa.learners.arf import ARF  # noqa: E402
from scl_moa.learners.drift.concept_pool import ConceptPool  # noqa: E402
from scl_moa.learners.drift.detected import Detected  # noqa: E402
from scl_moa.learners.drift.fast_slow import FastSlow  # noqa: E402
from scl_moa.learners.memory_forest import MemoryForest  # noqa: E402
from scl_moa.learners.neural.agem import AGEM  # noqa: E402
from scl_moa.learners.neural.er import ER  # noqa: E402
from scl_moa.learners.neural.naive import Naive  # noqa: E402
from scl_moa.learners.serving import serve_this_jvm  # noqa: E402

serve_this_jvm()

__all__ = ["AGEM", "ARF", "ConceptPool", "Detected", "ER", "FastSlow", "MemoryForest", "Naive"]
