"""Streaming continual learning: how fast a model adapts, and how much it forgets."""

import lazy_loader

from scl_moa.persistence import old_modules
from scl_moa.version import __version__ as __version__

old_modules.install()

from scl_moa import errors as errors  # noqa: E402  (which has old names too)
from scl_moa.jvm import forks as _forks  # noqa: E402

_forks.watch()

# `__init__.pyi` lists the names. Each is imported on first use, since some start a JVM.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
