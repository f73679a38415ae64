"""Each name that a release had and the code no longer has, with its name now.

Stored files and users' programs hold the old names, so no line is ever removed. When something
moves again, change the right-hand side. Python's names leave out the leading `scl_moa.`.
"""

MODULES: dict[str, str] = {
    "archives": "persistence.archives",
    "jvm.state": "jvm.cloning",
    "learners.moments": "learners.neural.core.moments",
    "learners.neural.agem": "learners.neural.replay.agem",
    "learners.neural.assembly": "learners.neural.core.factory",
    "learners.neural.augmentation": "learners.neural.replay.augmentation",
    "learners.neural.bias": "learners.neural.replay.bias_control",
    "learners.neural.cand": "learners.neural.pools.cand",
    "learners.neural.clstm": "learners.neural.recurrent.clstm",
    "learners.neural.cndpm": "learners.neural.architectural.cndpm",
    "learners.neural.columns": "learners.neural.architectural.progressive",
    "learners.neural.contest": "learners.neural.pools.base",
    "learners.neural.cpnn": "learners.neural.recurrent.cpnn",
    "learners.neural.derpp": "learners.neural.replay.derpp",
    "learners.neural.either": "learners.neural.core.regression",
    "learners.neural.epochs": "learners.neural.core.epochs",
    "learners.neural.er": "learners.neural.replay.er",
    "learners.neural.erace": "learners.neural.replay.erace",
    "learners.neural.ewc": "learners.neural.regularisation.ewc",
    "learners.neural.freezing": "learners.neural.pools.domain_incremental",
    "learners.neural.gdumb": "learners.neural.replay.gdumb",
    "learners.neural.generator": "learners.neural.core.generator",
    "learners.neural.growth": "learners.neural.core.growth",
    "learners.neural.joint": "learners.neural.replay.joint",
    "learners.neural.kernels": "learners.neural.core.kernels",
    "learners.neural.lstm": "learners.neural.recurrent.lstm",
    "learners.neural.lwf": "learners.neural.regularisation.lwf",
    "learners.neural.memory": "learners.neural.core.memory",
    "learners.neural.mir": "learners.neural.replay.mir",
    "learners.neural.mlp": "learners.neural.core.mlp",
    "learners.neural.network": "learners.neural.core.network",
    "learners.neural.odin": "learners.neural.pools.odin",
    "learners.neural.odip": "learners.neural.pools.odip",
    "learners.neural.online_ewc": "learners.neural.regularisation.online_ewc",
    "learners.neural.optimizers": "learners.neural.core.optimizers",
    "learners.neural.packnet": "learners.neural.architectural.packnet",
    "learners.neural.pnn": "learners.neural.architectural.pnn",
    "learners.neural.quantiser": "learners.neural.replay.quantiser",
    "learners.neural.rar": "learners.neural.replay.rar",
    "learners.neural.refitted": "learners.neural.replay.refitted",
    "learners.neural.regularised": "learners.neural.regularisation.base",
    "learners.neural.remind": "learners.neural.replay.remind",
    "learners.neural.replay": "learners.neural.replay.base",
    "learners.neural.slopes": "learners.neural.core.losses",
    "learners.neural.springs": "learners.neural.regularisation.quadratic_penalty",
    "learners.neural.strategy": "learners.neural.core.strategy",
    "learners.neural.target": "learners.neural.core.target_scaler",
    "learners.neural.triggered": "learners.neural.replay.triggered_rehearsal",
    "learners.neural.vae": "learners.neural.architectural.vae",
    "learners.ocl": "learners.neural.ocl",
}

# For what was renamed, or did not move with its module.
NAMES: dict[str, str] = {
    "jvm.state:_from_java_bytes": "persistence.pickling:_from_java_bytes",
    "jvm.state:dumps": "persistence.pickling:dumps",
}

# Only classes that MOA's own loader never meets can be renamed.
JAVA_CLASSES: dict[str, str] = {}
