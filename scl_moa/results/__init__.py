"""Results, their scores and their stored form. Needs no JVM."""

from scl_moa.results.result import Result
from scl_moa.results.study import Study

__all__ = ["Result", "Study"]
