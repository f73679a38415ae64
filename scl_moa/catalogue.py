"""Names that must be known quickly, without a JVM."""

LEARNERS = ("AGEM", "ARF", "ER", "Naive")
SCENARIOS = ("virtual", "real", "recurring", "mixed")
SIGNALS = ("none", "boundaries", "ids")
FORMATS = ("csv", "arff", "parquet", "libsvm")
HOLDOUTS = ("random", "blocks", "tail")


def names(kind: str) -> str:
    """What MOA's GUI offers in its lists."""
    return "\n".join({"learners": LEARNERS, "scenarios": SCENARIOS}[kind])
