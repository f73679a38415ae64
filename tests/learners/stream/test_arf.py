import numpy as np
import pytest
from capymoa.core import LabeledInstance
from capymoa.stream.generator import RandomTreeGenerator

import scl_moa as scl
from scl_moa.learners.building import build


def digits():
    scenario = scl.scenarios.real_drift(seed=100)
    rng = np.random.default_rng(0)
    for segment in scenario.segments[:3]:
        for x, y in zip(segment.rows.x[:500], segment.rows.y, strict=False):
            with_gaps = np.where(rng.random(30) < 0.02, np.nan, x)
            yield LabeledInstance.from_array(scenario.schema, with_gaps, y)


def nominal_and_numeric():
    stream = RandomTreeGenerator(num_classes=4)
    return (stream.next_instance() for _ in range(1500))


@pytest.mark.parametrize("rows", [digits, nominal_and_numeric])
@pytest.mark.parametrize(
    ("ours", "options"),
    [
        ("ARF", "-s 10 -o (sqrt(M)+1)"),
        ("ARF(ensemble_size=2, max_features=0.6, lambda_param=3)", "-s 2 -a 3"),
        ("ARF(ensemble_size=2, max_features=2)", "-s 2 -m 2 -o (Specified m (integer value))"),
    ],
)
def test_our_forest_votes_exactly_as_moas(rows, ours, options):
    instances = list(rows())
    specs = ours, f"moa:meta.AdaptiveRandomForest {options}"
    forests = [build(spec, instances[0].schema, 3) for spec in specs]
    abstentions = 0
    for row, instance in enumerate(instances):
        our_vote, moas = (forest.predict_proba(instance) for forest in forests)
        if moas is None:
            abstentions += 1
            assert row == 0 or our_vote.sum() == pytest.approx(1)
        else:
            np.testing.assert_array_equal(our_vote, moas)
        for forest in forests:
            forest.train(instance)
    assert abstentions < len(instances) / 20
