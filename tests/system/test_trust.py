"""A learner in Java that tells its trust in its experts."""

import os
import subprocess

import numpy as np
import pandas as pd
from capymoa.base import MOAClassifier
from support.runs import quietly
from support.tables import dated

import scl_moa as scl
from scl_moa.jvm import jars
from scl_moa.jvm.runtime import java_class
from scl_moa.report import folder

MIXER = """
public class Mixer extends moa.classifiers.bayes.NaiveBayes implements moa.scl.learner.Trusting {
    public java.util.Map<String, Double> trust() {
        java.util.Map<String, Double> shares = new java.util.LinkedHashMap<>();
        double seen = trainingWeightSeenByModel();
        if (seen > 1) shares.put("first", seen > 900 ? 900 / seen : 1);
        if (seen > 900) shares.put("_$late^{$", 1 - 900 / seen);
        return shares;
    }
}"""


def test_trust_is_kept_at_the_points_of_the_curve_and_drawn(tmp_path, draft_figures):
    (tmp_path / "Mixer.java").write_text(MIXER)
    paths = os.pathsep.join(map(str, (jars.moa_jar(), jars.scl_jar())))
    subprocess.run(["javac", "-cp", paths, "Mixer.java"], cwd=tmp_path, check=True)
    url = java_class("java.io.File")(str(tmp_path)).toURI().toURL()
    made = java_class("java.net.URLClassLoader")([url]).loadClass("Mixer").newInstance()
    scenario = scl.scenarios.from_data(dated(2100), time="time", holdout="none", periods=1)
    result = quietly(MOAClassifier(made, scenario.schema), scenario, curve_every=1)

    trust = result.trust()
    places = trust.index.to_frame(index=False)
    pd.testing.assert_frame_equal(places, result.curve()[["rows", "file_row", "time"]])
    assert len(trust) == 2100 // 2
    first = np.minimum(1, 900 / places["rows"])
    np.testing.assert_allclose(trust, np.c_[first, 1 - first], atol=1e-12)
    files = folder.report_files(scl.Study([result]), "")
    assert b"each of its experts" in files["report.html"] and b"_$late" in files["trust.csv"]
    assert len(result.plot().axes) == 2
