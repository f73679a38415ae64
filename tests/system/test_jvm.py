"""A JVM that runs out of heap, is lost in a fork, or has a user's jar."""

import os
import shlex

import pytest
from support.java_classes import users_jar
from support.processes import command, python


@pytest.fixture(scope="module")
def jar(tmp_path_factory):
    return users_jar(tmp_path_factory.mktemp("jar"))


@pytest.mark.parametrize("first", ["scl.evaluate", "scl.compare"])
def test_our_arguments_for_the_jvm_come_before_the_users(first):
    done = python(
        f"""
        import os, jpype, scl_moa as scl
        {first}
        runtime = jpype.JClass("java.lang.management.ManagementFactory").getRuntimeMXBean()
        print(*runtime.getInputArguments(), "|", os.environ["CAPYMOA_JVM_ARGS"])
        """,
        CAPYMOA_JVM_ARGS="-Xmx1g",
    )
    assert "-XX:InlineSmallCode=1000 -Xmx1g" in done.stdout, done.stdout + done.stderr
    assert done.stdout.endswith("| -Xmx1g\n")


def test_a_full_heap_fails_its_run_alone_and_python_exits(jar):
    done = python(
        """
        import scl_moa as scl
        from scl_moa.learners.building import build
        from support.runs import blobs

        study = scl.compare(["moa:mine.Hog", "NaiveBayes"], blobs(), runs=1, progress=False)
        print(study.results[0].learner, study.failures[0].message)
        kept = build("moa:mine.Hog", blobs().schema, 0)
        scl.evaluate(kept, blobs())
        """,
        CLASSPATH=jar,
        CAPYMOA_JVM_ARGS="-Xmx48m",
    )
    assert done.stdout.startswith("NaiveBayes moa:mine.Hog failed: Java ran out"), done.stderr
    assert done.returncode == 1 and "CAPYMOA_JVM_ARGS" in done.stderr.splitlines()[-1]


@pytest.mark.parametrize("task", ["EvaluateSCL", "LearnModel"])
def test_a_full_heap_ends_moas_task_with_the_setting(jar, task):
    done = command("moa", f"{task} -l mine.Hog", CLASSPATH=jar, CAPYMOA_JVM_ARGS="-Xmx48m")
    assert (done.returncode, done.stdout) == (2, "") and "CAPYMOA_JVM_ARGS" in done.stderr


def test_a_forked_child_is_told_to_spawn_and_can_exit():
    done = python(
        """
        import gc, multiprocessing, os, sys
        import scl_moa as scl
        from support.runs import blobs

        model, row = scl.evaluate("NaiveBayes", blobs()).model, [0, 0, 0, 0]
        with multiprocessing.get_context("fork").Pool(1) as pool:
            for job in (model.predict, row), (scl.evaluate, "ER", blobs()):
                try:
                    pool.apply_async(job[0], job[1:]).get(100)
                except scl.JavaError as error:
                    print(error, flush=True)
        if not (child := os.fork()):
            gc.collect()
            for use in (lambda: model.learn(row, 0), lambda: model.learner):
                try:
                    use()
                except scl.JavaError as error:
                    print(error)
            sys.exit()
        assert os.waitpid(child, 0)[1] == 0 and model.predict(row) in (0, 1)
        """
    )
    assert (done.returncode, done.stdout.count("with spawn")) == (0, 4), done.stderr


def test_moa_and_its_gui_find_a_users_learner(jar):
    done = command("moa", "EvaluateSCL -l mine.Mine -i 100", cwd=jar.parent, CLASSPATH="./*")
    assert done.returncode == 0, done.stderr
    words = shlex.split(command("gui", "--show-command", CLASSPATH=jar).stdout)
    assert words[words.index("-cp") + 1].split(os.pathsep)[2:] == [str(jar)]


@pytest.mark.parametrize("variable", ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"])
def test_a_collector_that_the_user_has_chosen_is_the_only_one(variable):
    chosen = {"CAPYMOA_JVM_ARGS": None, variable: "-XX:+UseParallelGC"}
    done = command("moa", "EvaluateSCL -l bayes.NaiveBayes -i 100", **chosen)
    assert done.returncode == 0, done.stdout + done.stderr


def test_specs_workers_and_saved_models_find_a_users_learner_in_any_folder(tmp_path):
    done = python(
        """
        import scl_moa as scl
        from scl_moa.jvm.runtime import java_class
        from support.runs import blobs

        study = scl.compare("moa:mine.Mine", blobs(), runs=2, jobs=2, keep_models=True)
        study.results[0].model.save("model")
        assert scl.load_model("model").predict([0, 0, 0, 0]) in (0, 1)
        assert study.results[0].k_avg == scl.evaluate("moa:bayes.NaiveBayes", blobs()).k_avg
        listed = java_class("moa.core.AutoClassDiscovery").findClassNames("moa.classifiers")
        assert "moa.classifiers.mine.Mine" in map(str, listed)
        """,
        cwd=tmp_path,
        CLASSPATH=users_jar(tmp_path / "José"),
    )
    assert done.returncode == 0, done.stderr
