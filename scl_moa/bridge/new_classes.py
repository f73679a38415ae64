"""Errors for learners from elsewhere that cannot take a class which comes after their start."""

from collections.abc import Iterator
from contextlib import contextmanager

from scl_moa.bridge.kinds import Predictor
from scl_moa.bridge.preprocessing import moa_name, stream_schema
from scl_moa.data.rows import Layout
from scl_moa.data.schemas import layout_of
from scl_moa.errors import InputError, JavaError

# These would go on without complaint, and never predict the class.
_FIXED_CLASSES = ("SGDMultiClass", "WEKAClassifier")


class NewClasses:
    def __init__(self, learner: Predictor, name: str, layout: Layout) -> None:
        self._learner, self._name, self._known = learner, name, len(layout.classes)
        self._new: tuple[str, ...] = ()

    def admit(self, layout: Layout) -> None:
        self._new = layout.classes[self._known :]
        if self._new and _ignores_new_classes(self._learner):
            raise _refusal(self._name, self._new[0])

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Others size their arrays once, and fail when they meet a class beyond them."""
        try:
            yield
        except (IndexError, JavaError) as error:
            if self._new and (isinstance(error, IndexError) or "IndexOutOfBounds" in str(error)):
                raise _refusal(self._name, self._new[0]) from error
            raise


def check_new_classes(learner: Predictor, layout: Layout) -> None:
    """For a learner inside another."""
    NewClasses(learner, str(learner), layout_of(stream_schema(learner))).admit(layout)


def _ignores_new_classes(learner: Predictor) -> bool:
    """A pool's parts are in Java, so it keeps their names."""
    return any(
        name in _FIXED_CLASSES for name in (moa_name(learner), *getattr(learner, "_part_names", ()))
    )


def _refusal(name: str, label: str) -> InputError:
    return InputError(
        f"{name} cannot take the new class {label!r}. List all classes "
        "beforehand, with from_data(classes=...), or choose another learner."
    )
