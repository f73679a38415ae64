"""Each name that a release had and the code no longer has, with its name now.

Stored files and users' programs hold the old names, so no line is ever removed. When something
moves again, change the right-hand side. Python's names leave out the leading `scl_moa.`.
"""

MODULES: dict[str, str] = {
    "archives": "persistence.archives",
    "jvm.state": "jvm.cloning",
}

# For what was renamed, or did not move with its module.
NAMES: dict[str, str] = {
    "jvm.state:_from_java_bytes": "persistence.pickling:_from_java_bytes",
    "jvm.state:dumps": "persistence.pickling:dumps",
}

# Only classes that MOA's own loader never meets can be renamed.
JAVA_CLASSES: dict[str, str] = {}
