"""What a release offered still works, and every signature tells all that it takes."""

import inspect
import json
import pkgutil
import pydoc
from pathlib import Path

import pytest
from support.runs import blobs

import scl_moa as scl
from scl_moa import registry
from scl_moa.cli import main
from scl_moa.learners.adapters.capymoa import FromCapyMOA

RELEASED = json.loads((Path(__file__).with_name("stored") / "interface-1.json").read_text())
LEARNERS = [getattr(scl.learners, name) for name in scl.learners.__all__]
# A fixed 0.0001 gave chance-level answers with about as many features as rows.
CORRECTED = {scl.learners.SLDA: {"shrinkage": "None"}}


def defaults_of(function):
    declared = inspect.signature(function).parameters.items()
    return {name: "required" if p.default is p.empty else repr(p.default) for name, p in declared}


def test_every_released_name_imports_and_keeps_its_parameters_and_defaults():
    for name, released in RELEASED["python"].items():
        found = pkgutil.resolve_name(name)
        if released:
            kept = released | CORRECTED.get(found, {})
            assert kept.items() <= defaults_of(found).items(), name
            assert next(iter(released)) in list(defaults_of(found))[:2], name


def test_every_released_command_keeps_its_flags_and_defaults():
    for name, released in RELEASED["commands"].items():
        flags = {flag: p.default for p in main.commands[name].params for flag in p.opts}
        for flag, default in released.items():
            assert flag in flags and default in (None, repr(flags[flag])), (name, flag)


def test_no_parameter_hides():
    functions = [getattr(scl.scenarios, name) for name in scl.scenarios.__all__]
    functions += [scl.evaluate, scl.compare, scl.new_model, *LEARNERS]
    for kind in (scl.Model, scl.Result, scl.Study, scl.scenarios.Dataset, scl.scenarios.Scenario):
        functions += [f for n, f in inspect.getmembers(kind, inspect.isfunction) if n[0] != "_"]
    for function in functions:
        kinds = [p.kind for p in inspect.signature(function).parameters.values()]
        assert inspect.Parameter.VAR_KEYWORD not in kinds, function


def test_help_shows_inherited_parameters_with_their_defaults():
    head = pydoc.render_doc(scl.learners.ER, renderer=pydoc.plaintext).partition("Experience")[0]
    for text in ("memory_size: int = 500", "learning_rate: float = 0.001", "decay: float = 1.0"):
        assert text in head


@pytest.mark.parametrize("kind", [kind for kind in LEARNERS if issubclass(kind, FromCapyMOA)])
def test_a_learner_from_capymoa_has_its_defaults(kind):
    theirs = next(b for b in kind.__mro__ if b.__module__.startswith(("capymoa.c", "capymoa.r")))
    ours = defaults_of(kind)
    for name in ("schema", "random_seed", "ensemble_size"):
        ours.pop(name, None)
    assert ours.items() <= defaults_of(theirs).items()


def test_a_users_subclass_may_take_its_parameters_as_it_likes():
    class Mine(scl.learners.ER):
        def __init__(self, schema, **options):
            self.extra = options.pop("extra")
            super().__init__(schema, **options)

    mine = Mine(blobs().schema, extra=3, memory_size=7)
    assert (mine.extra, mine.memory.capacity, mine.get_params()["extra"]) == (3, 7, 3)
    with pytest.raises(TypeError, match="Did you mean memory_size"):
        Mine(blobs().schema, extra=3, memory_sise=7)


def test_the_registry_is_the_list_that_editors_read():
    stub = Path(scl.learners.__file__).with_suffix(".pyi").read_text()
    assert len(registry.LEARNERS) == stub.count(" import ") - len(["Replay", "Strategy"])
    assert all(registry.learner_class(name).__name__ == name for name in registry.LEARNERS)
