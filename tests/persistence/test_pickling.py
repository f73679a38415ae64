from support.runs import blobs

import scl_moa as scl
from scl_moa.persistence.pickling import dumps, pickled_size


def test_a_size_follows_the_learner_and_its_stream():
    table = [{"size": i % 7, "kind": f"kind {i % 3}"} for i in range(300)]
    for scenario in (blobs(), scl.scenarios.from_data(table, "kind")):
        learner = scl.learners.HAT(scenario.schema)
        before = pickled_size(learner)
        scl.evaluate(learner, scenario)
        assert before < pickled_size(learner) == len(dumps(learner))
