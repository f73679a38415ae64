"""Data whose labels follow a known rule, and a scenario that is read as a big file is."""

import functools
from dataclasses import replace

import numpy as np

from scl_moa.data.parts import Block, Concept
from scl_moa.data.rows import Layout, Rows
from scl_moa.scenarios import Scenario, labelled


def rule(x):
    return (x[:, 1] > 0.5 + 0.2 * np.sin(12 * x[:, 0])).astype(int)


@functools.cache
def wave(features=2):
    """8,000 training and 2,000 held-out points of the unit cube."""
    x = np.random.default_rng(0).random((10_000, features))
    return labelled((x, rule(x)))


@functools.cache
def stripes():
    """Six classes, by the first feature."""
    x = np.random.default_rng(0).random((3000, 2))
    return labelled((x, (6 * x[:, 0]).astype(int)))


def inputs(rows):
    return set(map(tuple, rows.x.tolist()))


def stream(scenario):
    """The inputs, labels and true concepts of all streamed rows."""
    blocks = [p.rows.packed(p.concept) for p in scenario.parts() if isinstance(p, Block)]
    table = np.concatenate(blocks).reshape(-1, scenario.layout.features + 3)
    return table[:, :-3], table[:, -3], table[:, -1]


class Lazy(Scenario):
    """Has nominal and missing values, unlabelled rows, and a class and a colour that come late."""

    endless = False

    @classmethod
    def make(cls):
        layout = Layout((2,), ("$low$", "a, 'b'"), ("size", "colour"), {1: ("red", "süd")})
        return cls("lazy", replace(layout, target="grade"), [], [], notes=["kept"])

    @property
    def rows(self):
        return None if self.endless else 1200

    def parts(self):
        rng = np.random.default_rng(0)

        def draw(late):
            x = np.c_[rng.random(300), rng.integers(0, 2 + late, 300)]
            y = np.where(x[:, 1] == 2, 2.0, x[:, 0] > 0.5)
            x[::50, 0], x[1::50, 1], y[2::50] = np.nan, np.nan, np.nan
            return Rows(x, y)

        yield Concept("early", draw(0))
        yield from (Block(0, 0, draw(0)) for _ in range(2))
        grown = {"classes": (*self.layout.classes, "new"), "nominal": {1: ("red", "süd", "blue")}}
        yield replace(self.layout, **grown)
        yield Concept("late", draw(1))
        yield from (Block(1, 1, draw(1)) for _ in range(2))


class Endless(Lazy):
    endless = True
