"""A user's own MOA learners, compiled into a jar."""

import subprocess
import zipfile

from scl_moa.jvm.jars import moa_jar

MINE = "public class Mine extends moa.classifiers.bayes.NaiveBayes {}"
HOG = """
public class Hog extends moa.classifiers.bayes.NaiveBayes {
    private final java.util.LinkedList<double[]> kept = new java.util.LinkedList<>();

    public void trainOnInstanceImpl(com.yahoo.labs.samoa.instances.Instance row) {
        while (true) kept.add(new double[4]);
    }
}"""


def users_jar(folder):
    """It has mine.Mine, and mine.Hog, which fills the heap."""
    folder.mkdir(exist_ok=True)
    for name, source in {"Mine": MINE, "Hog": HOG}.items():
        (folder / f"{name}.java").write_text(f"package moa.classifiers.mine;\n{source}")
    javac = ["javac", "--release", "11", "-cp", moa_jar(), "-d", ".", "Mine.java", "Hog.java"]
    subprocess.run(javac, cwd=folder, check=True, capture_output=True)
    with zipfile.ZipFile(folder / "mine.jar", "w") as jar:
        for file in folder.rglob("*.class"):
            jar.write(file, file.relative_to(folder))
    return folder / "mine.jar"
