"""Small streams with a numeric target, and a plain Python loop for regressors."""

import numpy as np
import pandas as pd
from capymoa.base import Regressor
from capymoa.core import Instance, RegressionInstance

import scl_moa as scl


def planes(order="ABA", rows=205, seed=0, scale=1.0):
    """Each concept has a noisy linear rule of its own."""
    rng = np.random.default_rng(seed)
    slopes = {name: rng.normal(size=4) for name in dict.fromkeys(order)}

    def draw(name, count):
        x = rng.normal(size=(count, 4))
        return x, scale * (x @ slopes[name] + 0.1 * rng.normal(size=count))

    segments = [(name, *draw(name, rows)) for name in order]
    held_out = {name: draw(name, 40) for name in slopes}
    return scl.scenarios.from_segments(segments, held_out, task="regression")


def houses(rows=600, seed=0):
    rng = np.random.default_rng(seed)
    area, town = rng.uniform(30, 200, rows).round(1), rng.choice(["Hill", "Port", "Vale"], rows)
    price = 1000 * area + 150_000 * (town == "Port") + rng.normal(0, 5000, rows)
    return pd.DataFrame({"area": area, "town": town, "price": price.round(2)})


class Says(Regressor):
    """Predicts its first feature, and abstains if that is missing."""

    def train(self, instance):
        pass

    def predict(self, instance):
        return None if np.isnan(instance.x[0]) else instance.x[0]


def regression_loop(learner, scenario, batch_size=1):
    """The stream's predictions, and each checkpoint's on each concept."""

    def predict(xs):
        return [learner.predict(Instance.from_array(scenario.schema, x)) for x in xs]

    streamed, examined = [], []
    for segment in scenario.segments:
        for start in range(0, len(segment.rows), batch_size):
            batch = segment.rows[start : start + batch_size]
            streamed += predict(batch.x)
            for x, y in zip(batch.x, batch.y, strict=True):
                learner.train(RegressionInstance.from_array(scenario.schema, x, y))
        getattr(learner, "on_segment_end", lambda: None)()
        examined.append([predict(concept.held_out.x) for concept in scenario.concepts])
    return np.array(streamed, float), np.array(examined, float)
