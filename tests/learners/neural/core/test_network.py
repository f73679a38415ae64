import copy
import functools

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support.runs import blobs
from torch import nn

import scl_moa as scl
from scl_moa.learners import ER, Naive
from scl_moa.learners.neural.core.mlp import CompiledMLP


def batches(count, rows=10, features=4, classes=2):
    generator = torch.Generator().manual_seed(0)
    x = torch.randn(count, rows, features, generator=generator)
    return list(zip(x, torch.randint(classes, (count, rows), generator=generator), strict=True))


@given(st.integers(1, 9), st.integers(1, 40), st.integers(2, 6), st.integers(1, 60))
def test_the_closed_form_equals_autograd(features, hidden, classes, rows):
    learner = Naive(blobs("A", 6, classes, features).schema, hidden=hidden)
    network, module = learner.network, copy.deepcopy(learner.module)
    assert isinstance(network, CompiledMLP)
    [(x, y)] = batches(1, rows, features, classes)
    torch.testing.assert_close(network.logits(x), module(x))
    nn.functional.cross_entropy(module(x), y).backward()
    for ours, part in zip(network.views(network.gradient(x, y)), module.parameters(), strict=True):
        torch.testing.assert_close(ours, part.grad)


@pytest.mark.parametrize("idle", [0, 100, 128])
@pytest.mark.parametrize("features", [5, 32])
def test_a_large_batch_with_idle_units_has_autograds_gradient(features, idle):
    learner = Naive(blobs("A", 6, 3, features).schema, hidden=128)
    [(x, y)] = batches(1, 200, features, 3)
    with torch.no_grad():
        learner.module[0].bias[torch.arange(idle) * 7 % 128] = -30
    x[150:] *= 30  # which wakes some of them
    network, module = learner.network, copy.deepcopy(learner.module)
    nn.functional.cross_entropy(module(x), y).backward()
    for ours, part in zip(network.views(network.gradient(x, y)), module.parameters(), strict=True):
        torch.testing.assert_close(ours, part.grad)


@given(st.integers(0, 5), st.integers(1, 40), st.sampled_from([1e-3, 1, 50, 1e30]))
def test_the_built_in_networks_shares_are_the_rounded_softmax(rows, classes, spread):
    logits = torch.randn(rows, classes, generator=torch.Generator().manual_seed(0)) * spread
    logits[:1, 0] = torch.nan
    shares = Naive(blobs().schema).network._softmax(logits)
    expected = logits.double().softmax(1).float()
    torch.testing.assert_close(shares, expected, rtol=2e-7, atol=1e-44, equal_nan=True)


def test_the_built_in_network_has_pytorchs_initialisation():
    torch.manual_seed(5)
    expected = nn.Sequential(nn.Linear(4, 512), nn.ReLU(), nn.Linear(512, 2))
    built = Naive(blobs().schema, random_seed=5).module
    torch.testing.assert_close(built.state_dict(), expected.state_dict(), rtol=0, atol=0)


def with_frozen_and_unused_parts(schema):
    module = nn.Sequential(nn.Linear(4, 6), nn.BatchNorm1d(6), nn.Tanh(), nn.Linear(6, 2))
    module[0].requires_grad_(False)
    module[2].unused = nn.Parameter(torch.ones(3))
    return module


SGD = functools.partial(torch.optim.SGD, lr=0.001, momentum=0.9)
RMSPROP = functools.partial(torch.optim.RMSprop, lr=0.01)


@pytest.mark.parametrize(
    ("options", "optimizer"),
    [
        ({}, SGD),
        ({"hidden": [8, 5]}, SGD),
        ({"hidden": []}, SGD),
        ({"hidden": 8, "optimizer": "Adam"}, torch.optim.Adam),
        ({"model": with_frozen_and_unused_parts}, SGD),
        ({"model": lambda schema: nn.LazyLinear(2), "optimizer": RMSPROP}, RMSPROP),
        ({"model": lambda schema: nn.Linear(4, 2).double()}, SGD),
    ],
)
def test_training_equals_a_plain_pytorch_loop(options, optimizer):
    learner = Naive(blobs().schema, **options)
    module = copy.deepcopy(learner.module).train()
    plain = optimizer(module.parameters())
    for x, y in batches(70):
        learner.batch_predict(x)
        learner.batch_train(x, y)
        plain.zero_grad()
        nn.functional.cross_entropy(module(x.to(learner.x_dtype)), y).backward()
        plain.step()
    torch.testing.assert_close(learner.module.state_dict(), module.state_dict())


def test_a_module_and_its_optimizer_are_copied_not_trained():
    module = nn.Linear(4, 2)
    before = module.weight.clone()
    learner = ER(blobs().schema, model=module, optimizer=torch.optim.Adam(module.parameters()))
    learner.batch_train(*batches(1)[0])
    assert torch.equal(module.weight, before)
    assert not torch.equal(learner.module.weight, before)


def test_images_reach_a_module_in_their_shape():
    y = torch.arange(400) % 2
    x = torch.randn(400, 1, 5, 5, generator=torch.Generator().manual_seed(0))
    rows = (x + 2 * y.view(-1, 1, 1, 1) - 1).numpy(), y.numpy()
    scenario = scl.scenarios.from_segments([("A", *rows)], {"A": rows})

    def convolution(schema):
        return nn.Sequential(nn.Conv2d(1, 2, 5), nn.Flatten())

    assert scl.evaluate(ER(scenario.schema, model=convolution), scenario).k_avg > 0.9
    assert scl.evaluate("ER", scenario).k_avg > 0.9


def test_batch_normalisation_survives_a_last_batch_of_one_row():
    scenario = blobs("AB", rows=21)
    learner = Naive(scenario.schema, model=with_frozen_and_unused_parts)
    scl.evaluate(learner, scenario, signals="boundaries")
    assert (learner.steps, learner.module[1].num_batches_tracked) == (6, 6)


def test_single_rows_and_large_batches_make_the_same_steps():
    [(x, y)] = batches(1, rows=47)
    at_once, one_by_one = ER(blobs().schema), ER(blobs().schema)
    at_once.batch_train(x, y)
    for row in range(47):
        one_by_one.batch_train(x[row : row + 1], y[row : row + 1])
    assert at_once.steps == one_by_one.steps == 4
    assert torch.equal(at_once.network.parameters, one_by_one.network.parameters)


@pytest.mark.parametrize("hidden", [8, [8, 8]])
def test_a_loss_that_is_not_finite_is_an_error_and_spoils_no_weight(hidden):
    learner = Naive(blobs().schema, hidden=hidden)
    [(x, y)] = batches(1)
    x[3, 1] = torch.nan
    with pytest.raises(scl.InputError, match="missing or infinite inputs"):
        learner.batch_train(x, y)
    assert learner.network.parameters.isfinite().all()

    learner = Naive(blobs().schema, hidden=hidden, learning_rate=1e6)
    with pytest.raises(scl.InputError, match="lower the learning rate"):
        for x, y in batches(200):
            learner.batch_train(1e12 * x, y)


@pytest.mark.parametrize(("x", "y"), [((10, 5), [0] * 10), ((10, 4), [2] * 10), ((10, 4), [0] * 9)])
def test_a_batch_that_does_not_fit_the_schema_is_refused(x, y):
    with pytest.raises(scl.InputError, match="must"):
        Naive(blobs().schema).batch_train(torch.zeros(x), torch.tensor(y))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": nn.Linear(3, 2)}, r"inputs of shape \(2, 4\)"),
        ({"model": nn.Linear(4, 5)}, "one logit per class"),
        ({"model": nn.ReLU()}, "trainable parameters"),
        ({"model": "resnet"}, "nn.Module"),
        ({"model": nn.Linear(4, 2), "hidden": 3}, "either model or hidden"),
        ({"optimizer": "adom"}, "Did you mean Adam"),
        ({"optimizer": torch.optim.Adam, "learning_rate": 0.1}, "Set them in your optimizer"),
        ({"model": nn.Linear(4, 2), "optimizer": SGD(nn.Linear(4, 2).parameters())}, "not model's"),
        ({"device": "cuda:99"}, "Try 'cpu'"),
        ({"batch_size": 0}, "batch_size"),
        ({"memory_size": -1}, "memory_size"),
        ({"learning_rate": float("nan")}, "learning_rate"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(scl.InputError, match=message):
        ER(blobs().schema, **options)


def test_capymoa_can_rebuild_a_learner_from_its_parameters():
    schema = blobs().schema
    twin = ER.from_params(schema, ER(schema, memory_size=7, hidden=3).get_params())
    assert (twin.memory.capacity, twin.module[0].out_features) == (7, 3)
