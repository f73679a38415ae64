"""Small streams and learners, and a plain Python loop to hold the Java one against."""

import warnings

import numpy as np
import torch
from capymoa.base import BatchClassifier, Classifier
from capymoa.core import Instance, LabeledInstance

import scl_moa as scl
from scl_moa.learners.building import build


def blobs(order="ABC", rows=205, classes=2, features=4, seed=0):
    """Each concept puts overlapping classes at centres of its own."""
    rng = np.random.default_rng(seed)
    centres = {name: 1.5 * rng.normal(size=(classes, features)) for name in dict.fromkeys(order)}

    def draw(name, count):
        y = rng.permutation(np.arange(count) % classes)
        return centres[name][y] + rng.normal(size=(count, features)), y

    segments = [(name, *draw(name, rows)) for name in order]
    return scl.scenarios.from_segments(segments, {name: draw(name, 40) for name in centres})


def scripted(segments, classes):
    """A scenario for `Echo`, from (concept, labels, predictions) for each segment."""
    parts = [(name, np.array(votes, float)[:, None], labels) for name, labels, votes in segments]
    held_out = {name: ([[0.0], [1.0]], [0, 1]) for name, _, _ in segments}
    return scl.scenarios.from_segments(parts, held_out, classes=range(classes))


class Echo(Classifier):
    """Predicts the class that its first feature names, and abstains if that is negative."""

    def train(self, instance):
        pass

    def predict_proba(self, instance):
        label = int(instance.x[0])
        return None if label < 0 else np.eye(self.schema.get_num_classes())[label]


class Spy(BatchClassifier):
    """Logs every call, its copies' too. A row is known by its first feature."""

    def __init__(self, schema, batch_size=4):
        super().__init__(schema)
        self.batch_size = batch_size
        self.log = log = []
        self.note = lambda *event: log.append(event)
        self.itself = id(self)

    def batch_train(self, x, y):
        self.note("train", x[:, 0].int().tolist())

    def batch_predict_proba(self, x):
        self.note("predict" if id(self) == self.itself else "exam", x[:, 0].int().tolist())
        return torch.ones(len(x), self.schema.get_num_classes())

    def on_segment_start(self):
        self.note("start")

    def on_segment_end(self):
        self.note("end")

    def on_concept_ids(self, ids):
        self.note("ids", ids.tolist())


def quietly(learner, scenario, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", scl.ScoreWarning)
        return scl.evaluate(learner, scenario, **options)


def signals_for(spec, scenario):
    """The least that the learner needs."""
    return getattr(build(spec, scenario.schema, 0), "needs_signals", "none")


def predicted(result):
    return result.predictions()["prediction"].cat.codes.tolist()


def plain_loop(learner, scenario, batch_size=1, checkpoints=True):
    """Each segment's predictions, and each checkpoint's on each concept, with boundaries."""

    def predict(xs):
        labels = [learner.predict(Instance.from_array(scenario.schema, x)) for x in xs]
        return [-1 if label is None else label for label in labels]

    streamed, examined = [], []
    for segment in scenario.segments:
        streamed.append([])
        for start in range(0, len(segment.rows), batch_size):
            batch = segment.rows[start : start + batch_size]
            streamed[-1] += predict(batch.x)
            for x, y in zip(batch.x, batch.y, strict=True):
                learner.train(LabeledInstance.from_array(scenario.schema, x, y))
        getattr(learner, "on_segment_end", lambda: None)()
        if checkpoints:
            examined.append([predict(concept.held_out.x) for concept in scenario.concepts])
    return streamed, examined


def everything(result):
    return result._record | {"seconds": 0, "model_bytes": 0}


class Drifting(scl.learners.Naive):
    def batch_predict_proba(self, x):
        self.network.parameters *= 0.999
        return super().batch_predict_proba(x)
