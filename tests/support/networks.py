"""Small networks in double precision, and autograd's gradients to hold a strategy against."""

import copy

import torch
from torch import nn

from support.runs import blobs

RATE = 0.1


def schema_of(classes=3, features=4):
    return blobs("A", classes=classes, features=features).schema


def linear(schema):
    return nn.Linear(schema.get_num_attributes(), schema.get_num_classes()).double()


def layered(schema):
    first = nn.Linear(schema.get_num_attributes(), 8)
    return nn.Sequential(first, nn.Tanh(), nn.Linear(8, schema.get_num_classes())).double()


def plain(kind, model=layered, classes=3, **options):
    """With plain SGD, so that a step shows its gradient."""
    settings = {"learning_rate": RATE, "momentum": 0} | options
    return kind(schema_of(classes), model=model, **settings)


def batch(seed, rows=10, labels=(0, 1, 2)):
    generator = torch.Generator().manual_seed(seed)
    y = torch.tensor(labels).repeat(rows)[:rows]
    return torch.randn(rows, 4, generator=generator, dtype=torch.float64) + y[:, None], y


def flat(tensors):
    return torch.cat([tensor.flatten() for tensor in tensors])


def weights(module):
    return flat(module.parameters()).detach()


def gradient(loss, module):
    return flat(torch.autograd.grad(loss, list(module.parameters())))


def assert_step_descends(learner, x, y, loss):
    """`loss` gets the network as it was before the step."""
    module = copy.deepcopy(learner.module)
    learner.batch_train(x, y)
    expected = weights(module) - RATE * gradient(loss(module), module)
    torch.testing.assert_close(weights(learner.module), expected, rtol=0, atol=1e-10)


def recorded(owner, method):
    """The arguments of each call from now on. The owner can no longer be copied."""
    calls, original = [], getattr(owner, method)

    def record(*arguments):
        calls.append(copy.deepcopy(arguments))
        return original(*arguments)

    setattr(owner, method, record)
    return calls


def cluster(seed, centre, rows, features=4):
    """Two classes that lie close together around a centre."""
    generator = torch.Generator().manual_seed(seed)
    y = torch.arange(rows) % 2
    x = 0.3 * torch.randn(rows, features, generator=generator) + centre
    x[:, 0] += 3 * y
    return x, y


def accuracy(learner, x, y):
    return (learner.batch_predict_proba(x).argmax(1) == y).double().mean().item()
