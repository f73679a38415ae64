"""The outcome of many runs."""

from typing import TYPE_CHECKING

from scl_moa.arguments import FLAGS
from scl_moa.files import PathLike
from scl_moa.persistence.upgrades import Versioned
from scl_moa.results.result import Result
from scl_moa.results.store import Store
from scl_moa.scores.study import StudyScores

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Study(StudyScores[Result], Versioned):
    """Many runs, from `compare` or `load`: `results` has those that ended, `failures` the others.

    A `score` is a column of `runs`, or a list of them; "log_loss" and the like stand for
    "pooled_log_loss". By default: adaptation, retention, BWT, any recall, and `rank_by`, which is
    the score that orders the tables and decides the verdict.
    """

    def save(self, folder: PathLike) -> None:
        """The results, tables, figures and report.html. `scl.load` reads it back."""
        Store(folder, FLAGS.get().get("out", "folder")).write_report(self)

    def verdict(self) -> str:
        """Who is best, whether that is beyond chance, and whether it beats baselines or forgets."""
        from scl_moa.report.verdict import verdict_text

        return verdict_text(self)

    def plot(self) -> "Figure":
        """Per scenario, the rolling score and the mean over seen concepts, with a band of runs."""
        from scl_moa.report.figures import study_figure

        return study_figure(self)

    def __repr__(self) -> str:
        from scl_moa.report.text import study_table

        return "\n".join([study_table(self), *(f"Failed: {failure}" for failure in self.failures)])

    def _repr_html_(self) -> str:
        from scl_moa.report.page import study_fragment

        return study_fragment(self)
