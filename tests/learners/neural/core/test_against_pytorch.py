"""Whatever the module, Naive ends with the weights and buffers of a plain PyTorch loop."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from capymoa.classifier import Finetune
from support.runs import blobs, predicted, quietly
from torch import nn
from torch.nn.functional import cross_entropy
from torch.nn.utils import parametrizations

import scl_moa as scl
from scl_moa import conformance
from scl_moa.data.rows import Layout
from scl_moa.data.schemas import schema_for
from scl_moa.learners import EWC, Naive
from scl_moa.learners.neural.core import factory
from scl_moa.learners.neural.regularisation.ewc import fisher
from scl_moa.persistence.pickling import dumps

FLAT, IMAGES = (schema_for(Layout(shape, ("a", "b", "c")), "s") for shape in [(16,), (1, 4, 4)])
OPTIMIZERS = {
    "sgd": lambda parts: torch.optim.SGD(parts, 0.05, 0.9),
    "adam": lambda parts: torch.optim.Adam(parts, 0.05),
    "adamw": lambda parts: torch.optim.AdamW(parts, 0.05),
}


def around(*middle):
    return nn.Sequential(nn.Linear(16, 8, bias=False), *middle, nn.Tanh(), nn.Linear(8, 3))


def frozen_backbone():
    backbone = nn.Sequential(nn.Linear(16, 8), nn.BatchNorm1d(8), nn.Dropout(0.5))
    return nn.Sequential(backbone.requires_grad_(False).eval(), nn.Dropout(0.2), nn.Linear(8, 3))


def tied():
    one, other = nn.Linear(8, 8), nn.Linear(8, 8)
    other.weight = one.weight
    return around(one, nn.Tanh(), other)


class MaxNorm(nn.Linear):
    def forward(self, x):
        self.weight.data = torch.renorm(self.weight.data, 2, 0, 0.4)
        return super().forward(x)


def hooked():
    module = around()
    module[0].register_forward_hook(lambda layer, inputs, output: 2 * output)
    module[2].register_forward_pre_hook(lambda layer, inputs: inputs[0] + 1)
    module[0].weight.register_hook(lambda gradient: gradient * (torch.arange(16) % 2))
    return module


def with_an_unused_head():
    module = around()
    module[0].spare = nn.Linear(2, 2)
    return module


def convolutional():
    layers = nn.Conv2d(1, 4, 3, bias=False), nn.BatchNorm2d(4), nn.Tanh(), nn.Flatten()
    return nn.Sequential(*layers, nn.Linear(16, 3))


MODULES = {
    "batch norm": lambda: around(nn.BatchNorm1d(8)),
    "batch norm in eval mode": lambda: around(nn.BatchNorm1d(8).eval()),
    "dropout": lambda: around(nn.Dropout(0.5)),
    "frozen backbone": frozen_backbone,
    "frozen weights": lambda: around(nn.Linear(8, 8).requires_grad_(False)),
    "tied weights": tied,
    "constraint": lambda: around(MaxNorm(8, 8)),
    "parametrised": lambda: around(parametrizations.weight_norm(nn.Linear(8, 8))),
    "hooks": hooked,
    "unused weights": with_an_unused_head,
    "convolution": convolutional,
}


def batches(count=8, rows=10):
    generator = torch.Generator().manual_seed(0)
    y = torch.randint(3, (count, rows), generator=generator)
    return list(
        zip(torch.randn(count, rows, 16, generator=generator) + y[..., None], y, strict=True)
    )


def plain_loop(module, optimizer, shape=(16,)):
    optimizer = OPTIMIZERS[optimizer]([part for part in module.parameters() if part.requires_grad])
    with torch.random.fork_rng():
        torch.manual_seed(1)
        for x, y in batches():
            optimizer.zero_grad()
            cross_entropy(module(x.reshape(-1, *shape)), y).backward()
            optimizer.step()
    return module.state_dict()


def trained(learner, count=8, rows=10):
    for x, y in batches(count, rows):
        learner.batch_predict_proba(x)
        learner.batch_train(x, y)
    return learner


def made(make):
    with torch.random.fork_rng():
        torch.manual_seed(0)
        return make()


def assert_same(found, expected):
    torch.testing.assert_close(dict(found), dict(expected), atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("name", MODULES)
def test_naive_trains_as_a_plain_loop_does(name, optimizer):
    module, schema = made(MODULES[name]), IMAGES if name == "convolution" else FLAT
    learner = trained(Naive(schema, model=module, optimizer=optimizer, learning_rate=0.05))
    assert_same(learner.module.state_dict(), plain_loop(module, optimizer, schema.shape))


@pytest.mark.parametrize("name", ["frozen backbone", "hooks", "constraint"])
def test_a_copy_and_a_pickle_train_as_the_original(name):
    learner = Naive(FLAT, model=made(MODULES[name]), learning_rate=0.05)
    twins = copy.deepcopy(learner), pickle.loads(dumps(learner))
    expected = trained(learner).module.state_dict()
    for twin in twins:
        assert_same(trained(twin).module.state_dict(), expected)


def test_of_a_module_wholly_in_eval_mode_only_the_frozen_part_stays_so():
    learner = Naive(FLAT, model=made(frozen_backbone).eval(), learning_rate=0.05)
    assert_same(trained(learner).module.state_dict(), plain_loop(made(frozen_backbone), "sgd"))


def test_hooks_on_the_built_in_network_are_called_and_count():
    learner = Naive(FLAT, hidden=8, learning_rate=0.05)
    module = copy.deepcopy(learner.module)
    for each in (module, learner.module):
        each[1].register_forward_hook(lambda layer, inputs, output: output.square())
    assert_same(trained(learner).module.state_dict(), plain_loop(module, "sgd"))


def test_weights_given_to_the_built_in_network_are_used():
    learner = Naive(FLAT, hidden=8)
    learner.module[2].weight.data = torch.zeros(3, 8)
    votes = learner.batch_predict_proba(batches()[0][0])
    torch.testing.assert_close(votes, learner.module[2].bias.detach().softmax(0).expand(10, 3))


def test_the_fisher_is_that_of_the_network_as_it_predicts():
    learner = trained(EWC(FLAT, model=made(lambda: around(nn.BatchNorm1d(8), nn.Dropout(0.5)))))
    module, (x, y) = copy.deepcopy(learner.module).eval(), batches()[0]
    losses = cross_entropy(module(x), y, reduction="none")
    rows = [torch.autograd.grad(loss, [*module.parameters()], retain_graph=True) for loss in losses]
    expected = torch.stack([nn.utils.parameters_to_vector(row) for row in rows]).square().mean(0)
    torch.testing.assert_close(fisher(learner.network, x, y), expected)


@pytest.mark.parametrize("kind", [nn.BatchNorm1d, nn.BatchNorm2d, nn.BatchNorm3d])
def test_batch_norm_gathers_its_statistics_from_single_values(kind):
    shape = (16, *[1] * int(kind.__name__[-2]))
    module = nn.Sequential(nn.Unflatten(1, shape), kind(16), nn.Flatten(), nn.Linear(16, 3))
    learner = trained(Naive(FLAT, model=module, batch_size=1, learning_rate=0.003), 500, 1)
    x, y = batches(1, 300)[0]
    assert learner.module[1].running_mean.mean().item() == pytest.approx(1, abs=0.15)
    assert learner.module[1].running_var.mean().item() == pytest.approx(1 + 2 / 3, abs=0.2)
    assert (learner.batch_predict(x) == y).float().mean() > 0.8


def test_batch_norm_without_running_statistics_refuses_a_single_row():
    learner = Naive(FLAT, model=around(nn.BatchNorm1d(8, track_running_stats=False)), batch_size=1)
    with pytest.raises(scl.InputError, match="LayerNorm"):
        learner.batch_train(*batches(1, 1)[0])


class ByHand(Naive):
    def update(self, x, y):
        self.module.zero_grad()
        cross_entropy(self.module(x), y).backward()
        with torch.no_grad():
            for part in self.module.parameters():
                part -= 0.05 * part.grad


def test_an_update_that_calls_the_module_trains_it_in_train_mode(monkeypatch):
    module = made(MODULES["batch norm"])
    learner = trained(ByHand(FLAT, model=module))
    monkeypatch.setitem(OPTIMIZERS, "plain", lambda parts: torch.optim.SGD(parts, 0.05))
    assert_same(learner.module.state_dict(), plain_loop(module, "plain"))


def test_an_update_that_calls_the_module_on_raw_rows_is_told_the_fix():
    with pytest.raises(conformance.ConformanceError, match="network.gradient"):
        conformance.check(ByHand)
    with pytest.raises(scl.InputError, match="network.gradient"):
        trained(ByHand(FLAT, preprocess=True))


def test_every_optimizer_by_name_works_or_says_which_do():
    refused = []
    for name in factory._NAMED:
        try:
            learner = Naive(FLAT, hidden=4, optimizer=name.lower())
        except scl.InputError as error:
            refused.append(name)
            assert "AdamW" in str(error)
        else:
            before = learner.network.parameters.clone()
            assert not trained(learner, 2).network.parameters.equal(before)
    assert refused == ["Muon"]


@pytest.mark.parametrize("kind", [Naive, Finetune])
def test_learners_with_dropout_in_threads_equal_their_runs_alone(kind):
    def make(schema, random_seed):
        module = nn.Sequential(nn.Linear(4, 64), nn.Dropout(0.7), nn.Linear(64, 2))
        return kind(schema, model=module)

    def run(seed):
        return predicted(quietly(make, scenario, seed=seed, batch_size=2, keep_predictions=True))

    scenario = blobs("AB", rows=200)
    alone = list(map(run, range(3)))
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(run, range(3))) == alone
    assert alone[0] != alone[1]


@pytest.mark.parametrize("spec", ["ER", "ER+", "CNDPM(memory_size=20)"])
def test_a_device_without_float64_is_sent_none(spec, monkeypatch):
    assert factory.widest_float(torch.device("mps")) == torch.float32
    monkeypatch.setattr(factory, "widest_float", lambda device: torch.float32)
    x = np.random.default_rng(0).normal(size=(100, 3))
    data, task = (
        ((x, x[:, 0]), "regression") if spec == "ER+" else ((x, x[:, 0] > 0), "classification")
    )
    learner = quietly(spec.strip("+"), scl.scenarios.from_data(data, task=task)).model.learner
    kept = [*learner.memory.rows(), *learner.module.parameters()]
    kept += [
        b for expert in getattr(learner, "experts", ()) for b in expert.density.module.buffers()
    ]
    assert torch.float64 not in {learner.x_dtype, learner.y_dtype, *(part.dtype for part in kept)}
