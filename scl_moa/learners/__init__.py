"""The built-in learners, and the classes to build others on. Importing them starts the JVM."""

# ruff: noqa: E402

from scl_moa.jvm import runtime

runtime.start()  # before CapyMOA is imported, which would start one unchecked

from scl_moa.learners.drift.concept_pool import ConceptPool
from scl_moa.learners.drift.fast_slow import FastSlow
from scl_moa.learners.neural.architectural.cndpm import CNDPM
from scl_moa.learners.neural.architectural.packnet import PackNet
from scl_moa.learners.neural.architectural.pnn import PNN
from scl_moa.learners.neural.core.strategy import Strategy
from scl_moa.learners.neural.naive import Naive
from scl_moa.learners.neural.ocl import OCL
from scl_moa.learners.neural.pools.cand import CAND
from scl_moa.learners.neural.pools.odin import ODIN
from scl_moa.learners.neural.pools.odip import ODIP
from scl_moa.learners.neural.recurrent.clstm import CLSTM
from scl_moa.learners.neural.recurrent.cpnn import CPNN
from scl_moa.learners.neural.regularisation.ewc import EWC
from scl_moa.learners.neural.regularisation.lwf import LwF
from scl_moa.learners.neural.regularisation.online_ewc import OnlineEWC
from scl_moa.learners.neural.replay.agem import AGEM
from scl_moa.learners.neural.replay.base import Replay
from scl_moa.learners.neural.replay.derpp import DERPP
from scl_moa.learners.neural.replay.er import ER
from scl_moa.learners.neural.replay.erace import ERACE
from scl_moa.learners.neural.replay.gdumb import GDumb
from scl_moa.learners.neural.replay.joint import Joint
from scl_moa.learners.neural.replay.mir import MIR
from scl_moa.learners.neural.replay.rar import RAR
from scl_moa.learners.neural.replay.remind import REMIND
from scl_moa.learners.neural.replay.triggered_rehearsal import TriggeredRehearsal
from scl_moa.learners.serving import serve_this_jvm
from scl_moa.learners.stream.arf import ARF
from scl_moa.learners.stream.baselines import KNN, MajorityClass, NaiveBayes, NoChange
from scl_moa.learners.stream.disagreement import Disagreement
from scl_moa.learners.stream.ensembles import SRP, LeveragingBag, OzaBag
from scl_moa.learners.stream.memory_forest import MemoryForest
from scl_moa.learners.stream.regressors import FIMTDD, SOKNL, ARFReg, HoeffdingTreeReg, KNNReg
from scl_moa.learners.stream.samknn import SAMKNN
from scl_moa.learners.stream.slda import SLDA
from scl_moa.learners.stream.trees import HAT, HoeffdingTree
from scl_moa.learners.wrappers.detected import Detected
from scl_moa.learners.wrappers.oracle import Oracle
from scl_moa.learners.wrappers.self_training import SelfTraining
from scl_moa.learners.wrappers.temporal import TemporallyAugmented

serve_this_jvm()

__all__ = [
    "AGEM",
    "ARF",
    "ARFReg",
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
    "FIMTDD",
    "GDumb",
    "HAT",
    "HoeffdingTree",
    "HoeffdingTreeReg",
    "Joint",
    "KNN",
    "KNNReg",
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
    "Replay",
    "SAMKNN",
    "SelfTraining",
    "SLDA",
    "SOKNL",
    "SRP",
    "Strategy",
    "TemporallyAugmented",
    "TriggeredRehearsal",
]
