"""A strategy that is written as a loss, against plain PyTorch."""

import copy

import numpy as np
import pandas as pd
import pytest
import torch
from support.runs import blobs, quietly
from torch import nn
from torch.nn.functional import cross_entropy, mse_loss, normalize

import scl_moa as scl
from scl_moa.errors import InputError
from scl_moa.learners import AGEM, ER, EWC, SCR, Naive, Replay, Strategy

SCHEMA = blobs(classes=3).schema


def batches(count=6):
    generator = torch.Generator().manual_seed(0)
    return [
        (torch.randn(10, 4, generator=generator), torch.randint(3, (10,), generator=generator))
        for _ in range(count)
    ]


def layers():
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(4, 8), nn.BatchNorm1d(8), nn.Tanh(), nn.Linear(8, 3))


def made(kind, **options):
    return kind(SCHEMA, **{"learning_rate": 0.1, "batch_size": 10, "preprocess": False} | options)


class Distilling(Strategy):
    needs_signals = "boundaries"

    def loss(self, x, y):
        logits, features = self.network.with_features(x)
        loss = cross_entropy(logits, y, label_smoothing=0.1)
        if self.previous:
            loss = loss + mse_loss(features, self.previous.with_features(x)[1])
        return loss


@pytest.mark.parametrize("options", [{"model": layers()}, {"hidden": 8}], ids=["own", "built-in"])
def test_feature_distillation_ends_with_the_weights_of_a_plain_loop(options):
    learner = made(Distilling, **options)
    module, teacher = copy.deepcopy(learner.module).train(), None
    optimizer = torch.optim.SGD(module.parameters(), 0.1, 0.9)
    for step, (x, y) in enumerate(batches()):
        if step in (2, 4):
            learner.on_segment_end()
            teacher = copy.deepcopy(module[:-1]).eval()
        learner.batch_train(x, y)
        features = module[:-1](x)
        loss = cross_entropy(module[-1](features), y, label_smoothing=0.1)
        optimizer.zero_grad()
        (loss + (mse_loss(features, teacher(x).detach()) if teacher else 0)).backward()
        optimizer.step()
    torch.testing.assert_close(learner.module.state_dict(), module.state_dict())


@pytest.mark.parametrize("base", [Naive, ER, EWC])
def test_a_built_in_strategy_takes_the_loss_of_its_subclass(base):
    class Doubled(base):
        def loss(self, x, y):
            return 2 * super().loss(x, y)

    doubled, plain = made(Doubled, hidden=8, learning_rate=0.05), made(base, hidden=8)
    for x, y in batches():
        doubled.batch_train(x, y)
        plain.batch_train(x, y)
    torch.testing.assert_close(doubled.module.state_dict(), plain.module.state_dict())


def test_the_default_loss_of_a_number_is_that_of_naive():
    class Same(Naive):
        def loss(self, x, y):
            return super().loss(x, y)

    x = np.random.default_rng(0).normal(size=(200, 2))
    scenario = scl.scenarios.from_data((x, 50 * x[:, 0] + 7), task="regression", holdout="none")
    own, usual = (quietly(kind, scenario).prequential_rmse for kind in (Same, Naive))
    assert own == pytest.approx(usual, 1e-3)


def test_replay_fills_its_memory_around_a_loss():
    class Joined(Replay):
        def loss(self, x, y):
            return super().loss(*self.joined(x, y))

    own, usual = made(Joined, hidden=8), made(ER, hidden=8, memory="reservoir")
    for x, y in batches():
        own.batch_train(x, y)
        usual.batch_train(x, y)
    torch.testing.assert_close(own.module.state_dict(), usual.module.state_dict())


@pytest.mark.parametrize(
    ("loss", "message"),
    [
        (None, "must override loss"),
        (lambda self, x, y: self.network(x), "one number"),
        (lambda self, x, y: self.network.logits(x).sum(), "does not depend"),
        (lambda self, x, y: nn.Linear(3, 1)(self.network(x)).sum(), "nothing would train"),
        (lambda self, x, y: self.previous or self.network(x).sum(), "needs_signals"),
        (lambda self, x, y: (self.network(x) * 0).sqrt().sum(), "no longer finite"),
    ],
)
def test_a_loss_that_would_train_wrongly_is_refused(loss, message):
    learner = made(type("Mine", (Replay,), {"loss": loss} if loss else {}), hidden=8)
    with pytest.raises(InputError, match=message):
        learner.batch_train(*batches()[0])


def test_a_loss_that_is_never_called_gets_a_warning():
    with pytest.warns(scl.ScoreWarning, match="does not call it"):
        made(type("Mine", (AGEM,), {"loss": Distilling.loss}), hidden=8)


def test_a_strategy_may_use_the_names_for_its_own_ends():
    class Own(Strategy):
        def update(self, x, y):
            self.loss, self.previous = 0.5, self.previous or self.network.frozen()
            self.step(self.network.gradient(x, y))

    learner = made(Own, hidden=8)
    first = learner.network.parameters.clone()
    for x, y in batches(2):
        learner.batch_train(x, y)
        learner.on_segment_end()
    assert learner.previous.parameters.equal(first)


def test_a_backbone_on_token_ids_is_tuned_in_part_and_gets_them_unscaled():
    ids = np.random.default_rng(0).integers(12, size=(400, 2))
    frame = pd.DataFrame(ids, columns=["first", "second"]).assign(y=ids[:, 0] % 2)
    scenario = scl.scenarios.from_data(frame, periods=1)
    torch.manual_seed(0)
    model = nn.Sequential(nn.Embedding(12, 16), nn.Flatten(), nn.Linear(32, 2))
    model[0].requires_grad_(False)
    result = quietly(Naive(scenario.schema, model=model, learning_rate=0.02), scenario)
    assert result.k_avg == 1
    assert result.model.learner.module[0].weight.equal(model[0].weight)
    with pytest.raises(InputError, match="whole numbers"):
        result.model.predict({"first": 1.5, "second": 2})
    with pytest.raises(InputError, match="takes ids"):
        Naive(scenario.schema, model=model, preprocess=True)


def test_scr_steps_on_the_contrastive_loss_and_predicts_the_nearest_mean():
    learner, (x, y) = made(SCR, hidden=8, augment=torch.sin), batches()[0]
    module = copy.deepcopy(learner.module)
    z = normalize(module.projection(module.model[:-1](torch.cat((x, x.sin())))))
    labels, loss = y.tolist() * 2, 0
    for i, label in enumerate(labels):
        others = [j for j in range(20) if j != i]
        positives = [j for j in others if labels[j] == label]
        total = sum((z[i] @ z[j] / 0.1).exp() for j in others)
        loss -= sum(((z[i] @ z[j] / 0.1).exp() / total).log() for j in positives) / len(positives)
    (loss / 20).backward()
    torch.optim.SGD(module.parameters(), 0.1).step()
    learner.batch_train(x, y)
    torch.testing.assert_close(learner.module.state_dict(), module.state_dict())

    new = torch.cat([rows for rows, _ in batches()[1:]])
    old, features = (normalize(module.model[:-1](rows)) for rows in (x, new))
    means = normalize(torch.stack([old[y == label].mean(0) for label in range(3)]))
    assert learner.batch_predict(new).equal(torch.cdist(features, means).argmin(1))
