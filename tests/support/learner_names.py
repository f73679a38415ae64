"""The built-in learners, by what they can do."""

from scl_moa import registry

BUILT_IN = {name: registry.learner_class(name) for name in registry.LEARNERS}
CLASSIFIERS = [name for name, kind in BUILT_IN.items() if "classification" in kind.tasks]
REGRESSORS = [name for name in BUILT_IN if name not in CLASSIFIERS]
