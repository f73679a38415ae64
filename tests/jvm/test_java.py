import shutil

import pytest

from scl_moa.evaluation.identity import settings_of
from scl_moa.evaluation.options import RunOptions
from scl_moa.jvm.java import find_java


def test_java_is_heard_whatever_its_code_page(monkeypatch):
    # As on Windows, but with a code page that garbles the plainest path too.
    names = ("file", "sun.stderr", "stderr")
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", " ".join(f"-D{n}.encoding=UTF-16" for n in names))
    assert (find_java().home / "bin").is_dir()


@pytest.mark.parametrize("packed", [True, False])
def test_a_change_to_a_users_java_class_makes_it_another_run(packed, tmp_path, monkeypatch):
    def code(spec, place):
        monkeypatch.setenv("CLASSPATH", str(tmp_path / place))
        return settings_of(spec, "name", RunOptions(), 0)["code"]

    ending = ".zip" if packed else ""
    for place, content in {"a": "1", "same": "1", "b": "2"}.items():
        (folder := tmp_path / place / "moa" / "classifiers" / "mine").mkdir(parents=True)
        (folder / "Mine.class").write_text(content)
        shutil.make_archive(tmp_path / place, "zip", tmp_path / place)
    mine, bayes = "Detected(learner='moa:mine.Mine -x')", "moa:bayes.NaiveBayes"
    assert code(mine, f"a{ending}") == code(mine, f"same{ending}") != code(mine, f"b{ending}")
    assert code(bayes, f"a{ending}") == code(bayes, "none")
