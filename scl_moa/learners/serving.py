"""Python learners for MOA's own tasks and meta-learners."""

from typing import Any

from scl_moa.bridge.host import Host
from scl_moa.bridge.hosting import host_for, restore
from scl_moa.bridge.kinds import Predictor
from scl_moa.bridge.preprocessing import stream_schema
from scl_moa.bridge.proxy import transport
from scl_moa.bridge.threads import hold_threads
from scl_moa.data.rows import Layout
from scl_moa.data.schemas import schema_for
from scl_moa.errors import InputError
from scl_moa.jvm.callbacks import implement
from scl_moa.jvm.runtime import java_class
from scl_moa.learners.building import build
from scl_moa.learners.entry import check_fit
from scl_moa.randomness import kept_generators
from scl_moa.registry import names
from scl_moa.specs import parse


def as_moa(learner: Predictor | str) -> Any:
    """A `moa.classifiers.Classifier` that runs a Python learner in this process.

    :param learner: A spec, which is built for the first stream that it meets; or a learner, of
        which a copy is taken. MOA's `resetLearning` returns to the state that it has now.

    >>> import scl_moa as scl
    >>> from capymoa.base import MOAClassifier
    >>> from moa.classifiers.meta import OzaBag
    >>> digits = scl.scenarios.mnist_features().only(0, 1)
    >>> scenario = scl.scenarios.schedule([digits], rows=200, held_out=50)
    >>> bag = OzaBag()
    >>> bag.baseLearnerOption.setCurrentObject(as_moa("Naive"))
    >>> scl.evaluate(MOAClassifier(bag, scenario.schema), scenario).k_avg > 0.5
    True
    """
    if isinstance(learner, str):
        parse(learner)
        classifier = java_class("moa.classifiers.scl.Python")()
        classifier.specOption.setValue(learner)
    elif isinstance(learner, Predictor):
        classifier = java_class("moa.scl.bridge.WrappedLearner")(
            str(learner), host_for(learner).export(), stream_schema(learner).get_moa_header()
        )
    else:
        raise InputError(
            f"as_moa takes a spec or a CapyMOA learner; got a {type(learner).__name__}."
        )
    classifier.prepareForUse()
    return classifier


def host_spec(spec: str, layout: str, seed: int) -> Host:
    hold_threads()
    schema = schema_for(Layout.from_json(layout), "stream")
    with kept_generators(seed):
        learner = build(spec, schema, seed)
    check_fit(learner, spec, schema)
    return host_for(learner)


def _served(name: str, seed: int) -> Any:
    from scl_moa.scenarios.packing import messages  # slow to import

    sent = messages(name, seed)
    return implement(
        "moa.scl.bridge.Backend$Messages", next=lambda: next(sent, b""), close=sent.close
    )


def serve_this_jvm() -> None:
    """Have MOA's classes call on this process, and start no worker."""
    backend = implement(
        "moa.scl.bridge.Backend",
        build=lambda spec, layout, seed: transport(host_spec(str(spec), str(layout), int(seed))),
        restore=lambda exported: transport(restore(bytes(exported))),
        scenario=lambda name, seed: _served(str(name), int(seed)),
        names=lambda kind: names(str(kind)),
    )
    java_class("moa.scl.bridge.Python").setHost(backend)
