"""Names that must be known quickly, without a JVM."""

LEARNERS = ("AGEM", "ARF", "ConceptPool", "Detected", "ER", "FastSlow", "MemoryForest", "Naive")
SCENARIOS = ("virtual", "real", "recurring", "mixed")
SIGNALS = ("none", "boundaries", "ids")
# With MOA's class for each.
DETECTORS = {
    "ADWIN": "ADWINChangeDetector",
    "DDM": "DDM",
    "EDDM": "EDDM",
    "PageHinkley": "PageHinkleyDM",
    "CUSUM": "CusumDM",
    "EWMA": "EWMAChartDM",
}
FORMATS = ("csv", "arff", "parquet", "libsvm")
HOLDOUTS = ("random", "blocks", "tail")


def names(kind: str) -> str:
    """What MOA's GUI offers in its lists."""
    return "\n".join({"learners": LEARNERS, "scenarios": SCENARIOS}[kind])
