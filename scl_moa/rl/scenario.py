"""A sequence of Gymnasium environments."""

import numbers
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from scl_moa.errors import InputError
from scl_moa.rl.extra import import_gymnasium
from scl_moa.validation import real_number, several, whole_number

Best: TypeAlias = float | Callable[[Any], int]

_MOST_EPISODES = 10_000_000


@dataclass(frozen=True, eq=False)
class Concept:
    name: str
    environment: Any
    best: Best
    """The best return, or a policy that earns it."""

    @property
    def actions(self) -> int:
        return int(self.environment.action_space.n)

    def flat(self, observation: Any) -> np.ndarray:
        """A new array, so that an environment may reuse its own."""
        flatten = import_gymnasium().spaces.flatten
        values = np.array(flatten(self.environment.observation_space, observation), np.float32)
        if not np.isfinite(values).all():
            raise InputError(
                f"{self.name!r} gave an observation that is missing or infinite. Clip it or fill "
                "it in, as gymnasium.wrappers.TransformObservation can."
            )
        return values

    def __getstate__(self) -> dict[str, Any]:
        if isinstance(self.environment.unwrapped, import_gymnasium().utils.EzPickle):
            raise InputError(
                f"A copy of {self.name!r} would be built anew, without what you have changed in "
                "it. Give a function from a seed to the scenario, which each worker then calls."
            )
        return vars(self)


@dataclass(frozen=True, eq=False)
class Environments:
    """Segments of episodes, each in the environment of one concept. See `from_environments`."""

    name: str
    concepts: Sequence[Concept] = field(repr=False)
    order: Sequence[int]
    episodes: int
    held_out: int
    max_steps: int
    seed: int

    @property
    def features(self) -> int:
        """The length of an observation, as an agent gets it."""
        space = self.concepts[0].environment.observation_space
        return int(import_gymnasium().spaces.flatdim(space))

    @property
    def actions(self) -> int:
        return self.concepts[0].actions

    @property
    def rows(self) -> int:
        """The episodes that an agent learns from."""
        return self.episodes * len(self.order)

    def segment_seeds(self, segment: int) -> list[int]:
        """One for each episode. They are even, and those of held-out episodes are odd."""
        return [2 * seed for seed in self._draw(self.episodes, segment + 1)]

    def held_out_seeds(self) -> list[int]:
        return [2 * seed + 1 for seed in self._draw(self.held_out, 0)]

    def _draw(self, count: int, part: int) -> list[int]:
        return np.random.default_rng([self.seed, part, *b"rl"]).integers(2**30, size=count).tolist()


def from_environments(
    environments: Sequence[Any] | Mapping[str, Any],
    best: Best | Sequence[Best],
    *,
    order: Sequence[int] | None = None,
    episodes: int = 200,
    held_out: int = 20,
    max_steps: int = 1000,
    seed: int = 0,
    name: str = "environments",
) -> Environments:
    """A scenario with a concept for each Gymnasium environment.

    The environments must have the same observations and the same discrete actions. They are used
    as they are, and not copied, so each episode must follow from the seed given to `reset`.

    :param environments: In a dict, the keys name the concepts.
    :param best: The best return of an episode, which scales to 1; or a policy that earns it, as a
        function from the environment's own observation to its action. A list has one for each.
    :param order: The environment of each segment, counted from 0. By default, each in turn.
    :param episodes: In each segment.
    :param held_out: The episodes on which each checkpoint plays each concept.
    :param max_steps: An episode is cut short after so many.
    :param seed: Decides the seeds of all episodes.
    """
    if not isinstance(environments, Mapping):
        environments = {str(n): each for n, each in enumerate(several(environments), 1)}
    if not environments:
        raise InputError("A scenario needs an environment. Give a list of one or more.")
    bests = list(best) if isinstance(best, list | tuple) else [best] * len(environments)
    if len(bests) != len(environments):
        raise InputError(
            f"best has {len(bests)} entries for {len(environments)} environments. Give one for "
            "each, or one for all."
        )
    concepts = [
        Concept(str(key), environment, _checked_best(own))
        for (key, environment), own in zip(environments.items(), bests, strict=True)
    ]
    for concept in concepts:
        _check_spaces(concept, concepts[0])
    places = range(len(concepts)) if order is None else several(order)
    segments = [whole_number("Each entry of order", p, 0, len(concepts) - 1) for p in places]
    if not segments:
        raise InputError("order is empty. Give the environment of each segment, as in [0, 1, 0].")
    return Environments(
        str(name),
        tuple(concepts),
        tuple(segments),
        whole_number("episodes", episodes, 1, _MOST_EPISODES // len(segments)),
        whole_number("held_out", held_out, 1, _MOST_EPISODES),
        whole_number("max_steps", max_steps, 1),
        whole_number("seed", seed, 0),
    )


def _checked_best(best: object) -> Best:
    if callable(best):
        return best
    if not isinstance(best, numbers.Real):
        raise InputError(f"best must be the best return of an episode, or a policy; got {best!r}.")
    return real_number("best", best, -1e300, 1e300)


def _check_spaces(concept: Concept, first: Concept) -> None:
    gymnasium, own = import_gymnasium(), concept.environment
    if not isinstance(own, gymnasium.Env):
        raise InputError(
            f"Environment {concept.name!r} is an object of type {type(own).__name__}. Make it with "
            "gymnasium.make, or subclass gymnasium.Env."
        )
    if not isinstance(own.action_space, gymnasium.spaces.Discrete):
        raise InputError(
            f"The actions of {concept.name!r} are {own.action_space}, and agents need Discrete "
            "ones. Wrap it, as gymnasium.wrappers.TransformAction can."
        )
    if not own.observation_space.is_np_flattenable:
        raise InputError(
            f"The observations of {concept.name!r}, {own.observation_space}, have no fixed size. "
            "Wrap it, as gymnasium.wrappers.TransformObservation can."
        )
    kinds = [
        (gymnasium.spaces.flatdim(each.observation_space), each.action_space)
        for each in (own, first.environment)
    ]
    if kinds[0] != kinds[1]:
        raise InputError(
            "One agent must fit all environments, but {!r} has {} features and the actions {}, "
            "and {!r} has {} and {}. Wrap them so that they agree.".format(
                concept.name, *kinds[0], first.name, *kinds[1]
            )
        )
