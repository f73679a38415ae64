"""Any of MOA's classifiers, from its name and options."""

from typing import Any

import jpype
from capymoa.base import MOAClassifier
from capymoa.stream import Schema

from scl_moa.errors import InputError, suggestion
from scl_moa.jvm.runtime import java_class, java_errors


def moa_classifier(command: str, schema: Schema, seed: int) -> MOAClassifier:
    """A seed among the options takes the place of `seed`."""
    name, _, options = " ".join(command.split()).partition(" ")
    learner = _instantiate(name)
    try:
        learner.getOptions().setViaCLIString(options)
    except jpype.JException as error:
        raise InputError(
            f"MOA refuses the options {options!r} of {name}: {_causes(error)}\n"
            f"Its options are:\n{learner.getOptions().getHelpString()}"
        ) from None
    classifiers = java_class("moa.scl.learner.Classifiers")
    with java_errors(f"MOA cannot set up {name}"):
        classifiers.vet(learner)
        # CapyMOA gives the header too early for some learners, and resets without reseeding.
        learner.prepareForUse()
        wrapped = MOAClassifier(learner, schema)
        wrapped.random_seed = int(classifiers.restart(learner, schema.get_moa_header(), seed))
    return wrapped


def _instantiate(name: str) -> Any:
    classifier = java_class("moa.classifiers.Classifier")
    try:
        found = java_class("moa.options.ClassOption").cliStringToObject(name, classifier, None)
    except jpype.JException:
        found = None
    if not isinstance(found, classifier):
        known = java_class("moa.core.AutoClassDiscovery").findClassNames("moa.classifiers")
        hint = suggestion(name, (str(full).removeprefix("moa.classifiers.") for full in known))
        raise InputError(
            f"MOA has no classifier {name!r}.{hint} Give its class below moa.classifiers, "
            "in MOA's own letter case, as in moa:bayes.NaiveBayes."
        )
    return found


def _causes(error: Any) -> str:
    first_line = str(error.getMessage()).partition("\n")[0]
    return first_line if error.getCause() is None else f"{first_line}: {_causes(error.getCause())}"
