"""Any of MOA's classifiers, regressors, detectors and clusterers, from its name and options."""

from typing import Any

import jpype
from capymoa.base import MOAClassifier, MOARegressor
from capymoa.stream import Schema

from scl_moa.bridge.kinds import MoaPredictor
from scl_moa.errors import InputError, suggestion
from scl_moa.jvm.runtime import java_class, java_errors

# For each kind: its package, its interface there, and an example.
_KINDS = {
    "classifier": ("moa.classifiers", "Classifier", "bayes.NaiveBayes"),
    "detector": ("moa.classifiers.core.driftdetection", "ChangeDetector", "HDDM_A_Test"),
    "clusterer": ("moa.clusterers", "Clusterer", "clustream.WithKmeans"),
}


def moa_learner(command: str, schema: Schema, seed: int) -> MoaPredictor:
    """A seed among the options takes the place of `seed`."""
    learner = moa_object("classifier", command)
    classifiers = java_class("moa.scl.learner.Classifiers")
    with java_errors(f"MOA cannot set up {command.split()[0]}"):
        classifiers.vet(learner, schema.get_moa_header())
        # CapyMOA gives the header too early for some learners, and resets without reseeding.
        learner.prepareForUse()
        kind = MOARegressor if schema.is_regression() else MOAClassifier
        wrapped = kind(moa_learner=learner, schema=schema)
        wrapped.random_seed = int(classifiers.restart(learner, schema.get_moa_header(), seed))
    return wrapped


def moa_object(kind: str, command: str) -> Any:
    """It has its options, and is not yet prepared for use."""
    name, _, options = " ".join(command.split()).partition(" ")
    found = _instantiate(kind, name)
    try:
        found.getOptions().setViaCLIString(options)
    except jpype.JException as error:
        raise InputError(
            f"MOA refuses the options {options!r} of {name}: {_causes(error)}\n"
            f"Its options are:\n{found.getOptions().getHelpString()}"
        ) from None
    return found


def _instantiate(kind: str, name: str) -> Any:
    package, interface, example = _KINDS[kind]
    wanted = java_class(f"{package}.{interface}")
    try:
        found = java_class("moa.options.ClassOption").cliStringToObject(name, wanted, None)
    except jpype.JException:
        found = None
    if not isinstance(found, wanted):
        known = java_class("moa.core.AutoClassDiscovery").findClassNames(package)
        hint = suggestion(name, (str(full).removeprefix(f"{package}.") for full in known))
        raise InputError(
            f"MOA has no {kind} {name!r}.{hint} Give its class below {package}, "
            f"in MOA's own letter case, as in moa:{example}."
        )
    return found


def _causes(error: Any) -> str:
    first_line = str(error.getMessage()).partition("\n")[0]
    return first_line if error.getCause() is None else f"{first_line}: {_causes(error.getCause())}"
