"""Errors for learners from elsewhere that cannot take a class which comes after their start."""

from collections.abc import Iterator
from contextlib import contextmanager

from capymoa.base import Classifier

from scl_moa.data.rows import Layout
from scl_moa.errors import InputError, JavaError
from scl_moa.jvm.intake import moa_name

# These would go on without complaint, and never predict the class.
_DEAF = ("SGDMultiClass", "WEKAClassifier")


class NewClasses:
    def __init__(self, learner: Classifier, name: str, layout: Layout) -> None:
        self._learner, self._name, self._known = learner, name, len(layout.classes)
        self._new: tuple[str, ...] = ()

    def admit(self, layout: Layout) -> None:
        self._new = layout.classes[self._known :]
        if self._new and moa_name(self._learner) in _DEAF:
            raise self._refusal()

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Others size their arrays once, and fail when they meet a class beyond them."""
        try:
            yield
        except (IndexError, JavaError) as error:
            if self._new and (isinstance(error, IndexError) or "IndexOutOfBounds" in str(error)):
                raise self._refusal() from error
            raise

    def _refusal(self) -> InputError:
        return InputError(
            f"{self._name} cannot take the new class {self._new[0]!r}. List all classes "
            "beforehand, with from_data(classes=...), or choose another learner."
        )
