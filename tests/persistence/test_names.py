"""The classes and fields in stored files change only with a migration."""

import io
import pickle
from collections import defaultdict
from unittest.mock import MagicMock

import pytest

import scl_moa as scl
from persistence import inventory
from scl_moa.jvm.runtime import java_class
from scl_moa.persistence import pickling, upgrades
from scl_moa.persistence.formats import OBJECTS_VERSION
from scl_moa.persistence.old_modules import current_name
from scl_moa.persistence.renames import JAVA_CLASSES, MODULES, NAMES
from scl_moa.persistence.upgrades import JAVA_STEPS, PYTHON_STEPS, Step, Versioned

HOW = "See 'Stored formats' in docs/architecture.md."
# All else can be in a model that MOA saves, and MOA's loader knows no table.
NEVER_IN_MOA_FILES = ("moa.scl.loop.", "moa.scl.score.", "moa.scl.task.")


@pytest.fixture(scope="module")
def present():
    return inventory.python_names() | inventory.java_names()


def migrated(name, fields, version):
    """A class of an earlier list, as its migrations leave it."""
    if ":" in name:
        name = current_name(name)
        bases = _bases(name)[::-1]
        steps = [step for base in bases for step in PYTHON_STEPS.get(inventory.name_of(base), ())]
    else:
        name = JAVA_CLASSES.get(name, name)
        steps = JAVA_STEPS.get(name, ())
    types = dict(field.partition("=")[::2] for field in fields)
    for step in sorted(steps, key=lambda step: step.version):
        if step.version > version:
            types = {step.renamed.get(k, k): v for k, v in types.items() if k not in step.removed}
            types |= dict.fromkeys(step.added)
    return name, {field: JAVA_CLASSES.get(kind, kind) for field, kind in types.items()}


def unmigrated(version, present):
    faults = []
    for old, fields in inventory.read(version).items():
        name, expected = migrated(old, fields, version)
        found = dict(field.partition("=")[::2] for field in present.get(name, ["gone"]))
        if found.keys() != expected.keys() or any(
            kind not in (None, found[field]) for field, kind in expected.items()
        ):
            faults.append(old)
    return faults


def test_the_list_of_this_version_is_that_of_the_code(present):
    assert present == inventory.read(OBJECTS_VERSION), HOW


@pytest.mark.parametrize("version", range(1, OBJECTS_VERSION))
def test_every_earlier_list_migrates_to_the_code(version, present):
    assert unmigrated(version, present) == [], HOW


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("learners.neural.core.memory:Memory", {"capacity"}, {"room"}),
        ("learners.neural.core.memory:Memory", set(), {"age"}),
        ("moa.scl.pool.Pool", {"budget=int"}, {"budget=long"}),
        ("moa.scl.pool.Pool", {"uid=1"}, {"uid=2"}),
        ("moa.scl.pool.Pool", {"budget=int"}, set()),
    ],
)
def test_a_change_without_a_migration_is_noticed(present, name, old, new):
    assert len(unmigrated(1, present | {name: present[name] - old | new})) == 1


def test_the_list_has_all_that_the_stored_models_hold(present):
    held = defaultdict(set)

    class Recorder(pickling.Pickler):
        def reducer_override(self, value):
            if type(value).__module__.startswith("scl_moa."):
                held[inventory.name_of(type(value))] |= getattr(value, "__dict__", {}).keys()
            elif str(getattr(value, "__module__", "")).startswith("scl_moa."):
                held[inventory.name_of(value)] |= set()
            return super().reducer_override(value)

    for path in inventory.STORED.rglob("*.model"):
        Recorder(io.BytesIO()).dump(scl.load_model(path).learner)
    of_capymoa = {"_params", "_capturing_params", "schema", "random_seed", "moa_learner", "CLI"}
    of_any_learner = {"_intake", "_has_run"}
    assert len(held) > 70 and held.keys() <= present.keys()
    for name, fields in held.items():
        libraries = ("torch", "capymoa.classifier", "capymoa.regressor")  # which add their own
        ours = not any(base.__module__.startswith(libraries) for base in _bases(name))
        assert not ours or fields - of_capymoa - of_any_learner <= present[name], name


def _bases(name):
    return getattr(inventory.find(name), "__mro__", ())


def test_classes_that_moas_loader_must_find_keep_their_names_and_fields():
    renamed = [*JAVA_CLASSES, *(k for k, v in JAVA_STEPS.items() if any(s.renamed for s in v))]
    assert renamed and all(name.startswith(NEVER_IN_MOA_FILES) for name in renamed)
    assert java_class("moa.scl.persistence.VersionStamp").CURRENT == OBJECTS_VERSION


def test_every_old_name_leads_somewhere():
    for old, new in NAMES.items():
        assert inventory.find(old) is inventory.find(new)
    for old, new in MODULES.items():
        assert inventory.find(f"{old}:__name__") and inventory.find(f"{new}:__file__")
    with pytest.raises(ImportError):
        from scl_moa.learners.neural.er import Nothing  # noqa: F401


def test_a_class_with_steps_takes_them():
    assert all(issubclass(inventory.find(name), Versioned) for name in PYTHON_STEPS)


class Counter(Versioned):
    pass


class Subcounter(Counter):
    pass


def test_steps_are_taken_in_the_order_of_their_versions_and_only_once(monkeypatch):
    def to_percent(state):
        state["share"] *= state["scale"]

    monkeypatch.setitem(
        PYTHON_STEPS,
        upgrades.stored_name(Counter),
        [Step(2, added={"scale": 100, "log": []}), Step(4, removed=["scale"], convert=to_percent)],
    )
    monkeypatch.setitem(PYTHON_STEPS, upgrades.stored_name(Subcounter), [Step(3, {"p": "share"})])
    old = Subcounter()
    old.p = 0.25
    monkeypatch.setattr(upgrades, "OBJECTS_VERSION", 1)
    stored = pickle.dumps(old)
    monkeypatch.setattr(upgrades, "OBJECTS_VERSION", 4)
    monkeypatch.setattr(upgrades, "LEARNER", MagicMock())
    one, other = pickle.loads(stored), pickle.loads(stored)
    assert vars(one) == vars(pickle.loads(pickle.dumps(one))) == {"share": 25, "log": []}
    assert one.log is not other.log
