import numpy as np
import pytest
from capymoa.stream.drift import AbruptDrift, DriftStream
from capymoa.stream.generator import SEA
from support.moa_tasks import failure, rest, start, stream, streamed, table

import scl_moa as scl


def test_sea_with_a_drift_at_row_50_is_the_same_in_python_and_moa_after_a_restart():
    generators = [SEA(function=f, noise_percentage=0) for f in (1, 3)]
    scenario = scl.scenarios.from_generators(generators, rows=50, held_out=20, seed=2)
    concepts = "generators.SEAGenerator -f 1 -p 0,generators.SEAGenerator -f 3 -p 0"
    in_moa = stream(f"scl.Concepts -c ({concepts}) -n 50 -t 20 -r 2")
    rows = rest(in_moa)
    in_moa.restart()
    assert rows == rest(in_moa) == streamed(scenario)
    # SEA's label says whether two features add up to more than the function's threshold.
    assert [row[3] for row in rows] == [
        row[0] + row[1] > (8 if index < 50 else 7) for index, row in enumerate(rows)
    ]


def test_capymoas_drift_stream_gives_its_own_rows():
    drifting = DriftStream(stream=[SEA(function=1), AbruptDrift(position=50), SEA(function=3)])
    scenario = scl.scenarios.from_generators([drifting], rows=100, held_out=0)
    assert streamed(scenario) == [
        [*row.x, row.y_index] for row, _ in zip(drifting, range(100), strict=False)
    ]
    reseeded = scl.scenarios.from_generators([drifting], rows=100, held_out=0, seed=1)
    assert streamed(reseeded)[0] != streamed(scenario)[0]


def test_no_input_comes_twice_across_concepts_returns_seeds_and_held_out_rows():
    inputs = []
    for seed in (0, 1):
        scenario = scl.scenarios.from_generators(
            [SEA(function=1), SEA(function=2)], order=[0, 1, 0], rows=50, held_out=30, seed=seed
        )
        inputs += [s.rows.x for s in scenario.segments] + [c.held_out.x for c in scenario.concepts]
    assert len(np.unique(np.concatenate(inputs)[:, 0])) == 2 * (150 + 60)


def test_nominal_features_stay_nominal():
    scenario = scl.scenarios.from_generators(["generators.STAGGERGenerator"], rows=300)
    assert scenario.schema.get_nominal_attributes()["color"] == ["red", "blue", "green"]
    assert scl.evaluate("moa:bayes.NaiveBayes", scenario).k_avg == 1


def test_a_built_in_scenario_streams_pythons_rows_and_a_copy_keeps_its_place():
    in_moa = stream("scl.Scenario -n virtual -r 4")
    expected = streamed(scl.scenarios.virtual_drift(4))
    assert in_moa.estimatedRemainingInstances() == len(expected)
    assert rest(in_moa, 3000) == expected[:3000]
    assert rest(in_moa.copy(), 5) == expected[3000:3005]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o 1,4", "numbers from 1 to 3"),
        ("-o A,B", "numbers from 1 to 3"),
        ("-c (generators.SEAGenerator,generators.AgrawalGenerator)", "other attributes"),
    ],
)
def test_bad_concepts_are_named(options, message):
    assert message in failure(f"EvaluateSCL -s (scl.Concepts {options})")


HEADER = """@relation test
@attribute Site {north,süd,unused}
@attribute id numeric
@attribute 'sky colour' {grey,blue}
@attribute label {no,yes}
@data
"""
SITES = 100 * ["north"] + 200 * ["süd"] + 100 * ["north"]
ROWS = [(site, i, ("grey", "blue")[i % 2], ("no", "yes")[i % 2]) for i, site in enumerate(SITES)]
CLEAN = HEADER + "".join(f"{a},{b},{c},{d}\n" for a, b, c, d in ROWS)


def arff(tmp_path, text, options="-k site", encoding="utf-8"):
    (tmp_path / "data.arff").write_bytes(text.encode(encoding))
    return f"scl.ArffConcepts -f {tmp_path / 'data.arff'} {options}"


def test_an_arff_file_is_cut_at_its_concepts_and_a_fifth_is_never_streamed(tmp_path):
    command = arff(tmp_path, CLEAN)
    source = stream(command).open()
    held_out = {
        str(concept.name): [row.withLabel().value(0) for row in concept.heldOut]
        for concept in source.concepts()
    }
    assert {name: [SITES[int(i)] for i in ids] for name, ids in held_out.items()} == {
        "north": 40 * ["north"],
        "süd": 40 * ["süd"],
    }
    withheld = sum(held_out.values(), [])
    assert rest(stream(command)) == [[i, i % 2, i % 2] for i in range(400) if i not in withheld]
    assert rest(stream(f"{command} -r 1")) != rest(stream(command))
    assert len(rest(stream(f"{command} -t 7"))) == 400 - 14

    thread = start(f"EvaluateSCL -l bayes.NaiveBayes -s ({command})")
    assert table(thread)["K_avg"].iloc[-1] == 1
    assert [segment.concept for segment in thread.getTask().record().segments] == [0, 1, 0]


def test_held_out_rows_come_from_all_over_a_concept(tmp_path):
    command = arff(tmp_path, CLEAN, "-k site -t 10")
    sources = [stream(f"{command} -r {seed}").open() for seed in range(60)]
    ids = [row.withLabel().value(0) for s in sources for row in s.concepts()[1].heldOut]
    assert np.histogram(ids, 4, (100, 300))[0] == pytest.approx([150] * 4, abs=40)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        HEADER + "\n" + "".join(f"{a},{b},{c},{d},\n" for a, b, c, d in ROWS),
        "% a title\n" + HEADER + "".join(f"'{a}', {b}.0, \"{c}\", {d}\n\n" for a, b, c, d in ROWS),
        HEADER + "".join(f"{{0 {a}, 1 {b}, 2 {c}, 3 {d}}}\n" for a, b, c, d in ROWS),
        CLEAN.replace("yes\n", "yes, {1}\n"),
        CLEAN.rstrip(),
    ],
    ids=["windows", "as MOA writes it", "quoted", "sparse", "weighted", "no last newline"],
)
def test_an_arff_file_as_people_save_it_reads_like_a_clean_one(tmp_path, text):
    clean = rest(stream(arff(tmp_path, CLEAN)))
    assert rest(stream(arff(tmp_path, text))) == clean


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (CLEAN, "", "Give -k one of: Site, id, sky colour, label"),
        (CLEAN, "-k id", "Sort the file by it"),
        (CLEAN, "-k (sky colour)", "Sort the file by it"),
        (CLEAN, "-k site -c id", "must be a nominal attribute"),
        (CLEAN + "north,1,grey\n", "-k site", "after 400 good rows"),
        (CLEAN + "north,1,grey,no,yes\n", "-k site", "more values than attributes"),
        (CLEAN + "north,Infinity,grey,no\n", "-k site", "infinite id"),
        (CLEAN + "north,1,green,no\n", "-k site", "not declared"),
        (CLEAN + "north,one,grey,no\n", "-k site", "line 407"),
        (CLEAN + "?,1,grey,no\n", "-k site", "Row 401"),
        (CLEAN.replace("id numeric", "id string"), "-k site", "neither numeric nor nominal"),
        (HEADER, "-k site", "has no rows"),
        ("a,b\n1,2\n", "", "valid ARFF"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_bad_arff_file_is_refused_with_the_fix(tmp_path, text, options, message):
    assert message in failure(f"EvaluateSCL -s ({arff(tmp_path, text, options)})")


def test_an_arff_file_that_is_not_utf_8_or_not_there_is_refused(tmp_path):
    assert "UTF-8" in failure(f"EvaluateSCL -s ({arff(tmp_path, CLEAN, encoding='cp1252')})")
    assert "Check the path" in failure("EvaluateSCL -s (scl.ArffConcepts -f nowhere.arff)")
