"""Names that must be known quickly, without a JVM."""

LEARNERS = (
    "AGEM",
    "ARF",
    "CAND",
    "CLSTM",
    "CNDPM",
    "ConceptPool",
    "CPNN",
    "DERPP",
    "Detected",
    "Disagreement",
    "ER",
    "ERACE",
    "EWC",
    "FastSlow",
    "GDumb",
    "HAT",
    "HoeffdingTree",
    "Joint",
    "KNN",
    "LeveragingBag",
    "LwF",
    "MajorityClass",
    "MemoryForest",
    "MIR",
    "Naive",
    "NaiveBayes",
    "NoChange",
    "OCL",
    "ODIN",
    "ODIP",
    "OnlineEWC",
    "Oracle",
    "OzaBag",
    "PackNet",
    "PNN",
    "RAR",
    "REMIND",
    "SAMKNN",
    "SelfTraining",
    "SLDA",
    "SRP",
    "TemporallyAugmented",
    "TriggeredRehearsal",
)
REGRESSORS = ("ARFReg", "FIMTDD", "HoeffdingTreeReg", "KNNReg", "SOKNL")
# What these names stand for on a numeric target.
COUNTERPARTS = {"ARF": "ARFReg", "HoeffdingTree": "HoeffdingTreeReg", "KNN": "KNNReg"}
REGRESSION_SCENARIOS = ("virtual-regression", "real-regression")
SCENARIOS = ("virtual", "real", "recurring", "mixed", *REGRESSION_SCENARIOS)
TASKS = ("classification", "regression")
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
VALIDATIONS = ("cross", "split", "bootstrap")
FORMATS = ("csv", "arff", "parquet", "libsvm")
HOLDOUTS = ("random", "blocks", "tail")


def names(kind: str) -> str:
    """What MOA's GUI offers in its lists."""
    return "\n".join({"learners": LEARNERS + REGRESSORS, "scenarios": SCENARIOS}[kind])
