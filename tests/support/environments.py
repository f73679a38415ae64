"""Environments and agents whose returns are known."""

import gymnasium
import numpy as np

import scl_moa as scl


class Lever(gymnasium.Env):
    """Each of two steps pays 1 for the right one of the actions 5 and 6."""

    observation_space = gymnasium.spaces.Discrete(3)
    action_space = gymnasium.spaces.Discrete(2, start=5)

    def __init__(self, right):
        self.right, self.seeds = 5 + right, []

    def reset(self, *, seed=None, options=None):
        self.seeds.append(seed)
        self.steps = 0
        return 0, {}

    def step(self, action):
        assert action in (5, 6)
        self.steps += 1
        return self.steps, float(action == self.right), self.steps == 2, False, {}


class Switching(scl.rl.Agent):
    """Takes action 0 until it has learned from `after` steps, and then 1. Its TD error is -3."""

    def __init__(self, features, actions, random_seed=0, after=40):
        self.after, self.learned, self.told, self.tested = after, [], [], 0

    def act(self, observation, explore):
        self.tested += not explore
        return int(len(self.learned) >= self.after)

    def learn(self, *step):
        self.learned.append(step)
        return -3

    def on_segment_end(self):
        self.told.append("end")

    def on_concept(self, concept):
        self.told.append(concept)


def levers(seed=0, order=(0, 1), **options):
    options = {"episodes": 30, "held_out": 10, "seed": seed, "order": order} | options
    return scl.rl.from_environments({"left": Lever(0), "right": Lever(1)}, 2, **options)


def bandit(agent, rewards, steps, rng):
    """One-step episodes in the states of `rewards`, which gives each one's reward by action."""
    states = np.eye(4, dtype=np.float32)
    for state in rng.choice(list(rewards), steps):
        action = agent.act(states[state], True)
        agent.learn(states[state], action, rewards[state][action], states[state], True)
    return [agent.act(state, False) for state in states]
