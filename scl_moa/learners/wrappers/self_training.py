"""Learning from one's own confident answers."""

import numpy as np
import torch
from capymoa.stream import Schema
from torch import Tensor

from scl_moa import defaults
from scl_moa.bridge.traits import traits_of
from scl_moa.epochs import current_epoch
from scl_moa.errors import InputError
from scl_moa.learners.nested import Part
from scl_moa.learners.wrappers.base import Relaying, as_rows
from scl_moa.learners.wrappers.detected import Detected
from scl_moa.validation import real_number, switch, whole_number

_ADAPT_EVERY, _ADAPTED_SHARE = 1000, 0.95


class SelfTraining(Relaying):
    """Trains any learner on the rows without a label that it is sure of, under its own answers.

    As surveyed by Gomes et al. (2022). A row whose label is late is such a row until that comes.
    Mistakes reinforce themselves, above all after real drift: to a detector inside the learner,
    such as ARF's, these rows look like successes.

    :param learner: A spec, or a learner, of which a copy is trained. It gets the run's signals.
    :param threshold: The least probability of an answer that is trained on.
    :param adaptive: After every 1,000 such rows, set it to 0.95 times their mean confidence.
    :param warm_up: The labels before which it trusts no answer. A learner that has met one class
        is sure of it everywhere.

    >>> import scl_moa as scl
    >>> scenario = scl.scenarios.schedule([scl.scenarios.mnist_features().only(0, 1)], rows=1500)
    >>> result = scl.evaluate("SelfTraining(learner=ER)", scenario, labelled=0.2)
    >>> result.model.learner.guesses > result.labels_given
    True
    """

    takes_rows_early = True

    def __init__(
        self,
        schema: Schema,
        *,
        learner: Part = "ARF",
        threshold: float = 0.9,
        adaptive: bool = False,
        warm_up: int = 50,
        random_seed: int = defaults.RANDOM_SEED,
    ) -> None:
        super().__init__(schema, learner, random_seed)
        traits = traits_of(self.learner)
        if isinstance(self.learner, Detected):
            raise InputError(
                "Detected would take guesses for labels. Put it outside: "
                "Detected(learner=SelfTraining(learner=...))."
            )
        if traits["reads_series"] or traits["takes_rows_early"]:
            raise InputError(
                f"{self.learner} has its own use for rows without a label. Run it unwrapped."
            )
        self.needs_signals = traits["needs_signals"]
        self.threshold = real_number("threshold", threshold, 0)
        self.adaptive = switch("adaptive", adaptive)
        self._labels_wanted = whole_number("warm_up", warm_up, 0)
        self.guesses = 0
        """The rows that it has trained on under its own answers."""
        self._confidences: list[float] = []
        self._accepted: list[tuple[np.ndarray, int, int]] = []
        self._offered = self._unlabelled = 0

    def batch_predict_proba(self, x: Tensor) -> Tensor:
        return torch.from_numpy(self._inner.votes(as_rows(x), self._take_ids(len(x))))

    def batch_train(self, x: Tensor, y: Tensor) -> None:
        rows, labels, ids = as_rows(x), np.array(y.tolist()), self._take_ids(len(x))
        unlabelled = labels < 0
        if unlabelled.any() and self._labels_wanted <= 0:
            labels[unlabelled] = self._guessed(self._inner.votes(rows, ids)[unlabelled])
        if not current_epoch():
            self._labels_wanted -= int((~unlabelled).sum())
        self._offered += len(labels)
        self._unlabelled += int(unlabelled.sum())
        for row in np.flatnonzero(labels >= 0):
            self._accepted.append((rows[row], labels[row], ids[row]))
            if len(self._accepted) == (self.batch_size or 1):
                self._train()

    def _guessed(self, votes: np.ndarray) -> np.ndarray:
        """-1 where it is not sure."""
        confidences = votes.max(1)
        sure = (confidences >= self.threshold) & (confidences > 0)
        self.guesses += int(sure.sum())
        if self.adaptive:
            self._confidences += confidences.tolist()
            if len(self._confidences) >= _ADAPT_EVERY:
                self.threshold = _ADAPTED_SHARE * float(np.mean(self._confidences))
                self._confidences = []
        return np.where(sure, votes.argmax(1), -1)

    def _train(self) -> None:
        if self._accepted:
            accepted, self._accepted = self._accepted, []
            self._inner.train(*map(np.array, zip(*accepted, strict=True)))

    def on_batch_end(self) -> None:
        """The learner's batch fills over several of the run's, unless this one is cut short or,
        like a probe's, has all its labels."""
        if self._offered != self.batch_size or not self._unlabelled:
            self._train()
        self._offered = self._unlabelled = 0

    def on_segment_end(self) -> None:
        self._train()
        super().on_segment_end()
