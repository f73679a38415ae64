"""The built-in learners, and the classes to build others on. Importing it starts the JVM.

`__init__.pyi` lists them, and each is imported when it is first used.
"""

import lazy_loader

from scl_moa.jvm import runtime

runtime.start()  # before CapyMOA is imported, which would start one unchecked

from scl_moa.learners.serving import serve_this_jvm  # noqa: E402

serve_this_jvm()

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
