"""What the neural learners' time goes to, on the virtual drift scenario and on one core.

Each part is timed by a clock around its functions, which disturbs it less than a profiler does.
"""

import time
from collections import Counter
from contextlib import ExitStack
from unittest.mock import patch

import speed  # which pins the process, before the JVM starts
import torch

from scl_moa.bridge.host import Host
from scl_moa.learners.neural.core import graph, kernels, optimizers, programs
from scl_moa.report.text import columns

LEARNERS = ["ER, built-in MLP", "ER, batches of 1", "AGEM", "ER, nn.Module"]
PARTS = {
    "arithmetic": [
        (kernels, "predict"),
        (kernels, "gradient"),
        (optimizers, "descend"),
        (torch.nn.Sequential, "forward"),
        (torch.nn.functional, "cross_entropy"),
        (graph, "gradients"),
    ],
    "learner": [(Host, "exchange")],
    "copies": [(Host, "copy")],
}


def breakdown(learner, scenario):
    spent = Counter()

    def clocked(part, function):
        def call(*arguments, **named):
            start = time.perf_counter()
            answer = function(*arguments, **named)
            spent[part] += time.perf_counter() - start
            return answer

        return call

    for _ in range(3):  # to warm up
        speed.time_ours(learner, scenario)
    with ExitStack() as patches:
        runner = programs.runner
        patches.enter_context(
            patch.object(programs, "runner", lambda *bound: clocked("arithmetic", runner(*bound)))
        )
        for part, functions in PARTS.items():
            for owner, name in functions:
                patches.enter_context(
                    patch.object(owner, name, clocked(part, getattr(owner, name)))
                )
        whole = speed.time_ours(learner, scenario)["seconds"]
    arithmetic, learning, copies = (spent[part] for part in PARTS)
    parts = arithmetic, learning - arithmetic, copies, whole - learning - copies
    return [f"{whole:.2f}", *(f"{part / whole:.0%}" for part in parts)]


if __name__ == "__main__":
    lines = [[name, *breakdown(speed.OURS[name], speed.virtual(0))] for name in LEARNERS]
    print(columns([["Learner", "Seconds", "Arithmetic", "Python", "Copies", "Java"], *lines]))
