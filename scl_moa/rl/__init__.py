"""Continual reinforcement learning. It needs Gymnasium, which is the extra `scl-moa[rl]`."""

import lazy_loader

# `__init__.pyi` lists the names.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
