"""Streams whose concepts are known by construction."""

import numpy as np
from capymoa.core import Instance, LabeledInstance

import scl_moa as scl

BAYES = "moa:bayes.NaiveBayes"
VISIT = 800


def islands(*visits, rows=VISIT, noise=0.03, scale=(1, 1, 1), seed=0):
    """Each letter is an island far from the others, and the digit after it is its labelling rule.

    "a0 b0" is new territory, "a0 a1" a contradiction, and "a0b1" a concept on two islands.
    """
    rng = np.random.default_rng(seed)

    def draw(name, count, noise):
        places = [(ord(name[i]) - ord("a"), int(name[i + 1])) for i in range(0, len(name), 2)]
        island, rule = np.array(places)[rng.integers(len(places), size=count)].T
        x = rng.uniform(-1, 1, size=(count, 3))
        y = (np.digitize(x[:, 0], [-1 / 3, 1 / 3]) + rule) % 3
        x[:, 1:] += 10 * island[:, None]
        return x * scale, np.where(rng.random(count) < noise, rng.integers(3, size=count), y)

    segments = [(name, *draw(name, rows, noise)) for name in visits]
    held_out = {name: draw(name, 150, 0) for name in dict.fromkeys(visits)}
    return scl.scenarios.from_segments(segments, held_out)


def decisions(source, kinds=("start", "recall", "extend", "merge", "evict", "forget")):
    events = source.events()
    return [f"{e.kind} {e.concept}" for e in events[events["kind"].isin(kinds)].itertuples()]


def instances(scenario, segments=slice(None)):
    return [
        LabeledInstance.from_array(scenario.schema, x, y)
        for segment in scenario.segments[segments]
        for x, y in zip(segment.rows.x, segment.rows.y, strict=True)
    ]


def accuracy(learner, scenario, concept):
    rows = scenario.concepts[concept].held_out
    return np.mean(
        [learner.predict(Instance.from_array(scenario.schema, x)) for x in rows.x] == rows.y
    )
