"""Hoeffding trees, from CapyMOA."""

from capymoa import classifier

from scl_moa.learners.adapters.capymoa import NO_DRAWS, FromCapyMOA


class HoeffdingTree(FromCapyMOA, classifier.HoeffdingTree):
    """A tree that splits a leaf once enough rows agree on how (Domingos and Hulten, 2000).

    >>> import scl_moa as scl
    >>> scl.evaluate("HoeffdingTree", scl.scenarios.virtual_drift(seed=0), max_rows=500).k_avg > 0.8
    True
    """

    exceptions = NO_DRAWS
    regression_counterpart = "HoeffdingTreeReg"


class HAT(FromCapyMOA, classifier.HoeffdingAdaptiveTree):
    """A Hoeffding tree that replaces branches whose errors drift (Bifet and Gavaldà, 2009).

    >>> import scl_moa as scl
    >>> scl.evaluate("HAT", scl.scenarios.virtual_drift(seed=0), max_rows=500).k_avg > 0.8
    True
    """

    exceptions = {"other_seed": "MOA seeds its nodes with a constant."}
