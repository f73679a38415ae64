"""Many runs. Importing it starts the JVM."""

from scl_moa.studies.comparison import compare

__all__ = ["compare"]
