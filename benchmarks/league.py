"""The league of docs/league.md: Stacked and its rivals on real streams.

    make league DATA=streams
    make league DATA=streams ARGS="--learner Stacked --again"
    make league DATA=streams ARGS="--learner 'KNN(k=5)' --stream gas --no-lags --runs out/knn.csv"

Each run goes into league.csv as it ends, and only the missing ones are done. The status is 1 if a
run fails or a target is missed.
"""

import argparse
import itertools
import sys
from pathlib import Path

import pandas as pd
from filelock import FileLock
from league_entrants import DELAYS, RIVALS, STACKED, STREAMS, WITHOUT, is_slow, spec_of
from league_scoring import scored
from league_tables import tables, written_into
from league_targets import findings

from scl_moa.errors import InputError, JavaError
from scl_moa.files import replacing
from scl_moa.report.text import columns

RUNS = Path(__file__).with_suffix(".csv")
PAGE = Path(__file__).parents[1] / "docs" / "league.md"
KEYS = {"learner": str, "lags": bool, "stream": str, "delay": int}
COLUMNS = KEYS | dict.fromkeys(("kappa", "rmse", "log_loss", "seconds"), float)
ENTRANTS = [*RIVALS, STACKED]


def read(*paths):
    files = [pd.read_csv(path, dtype=str) for path in paths if path.exists()]
    return tidy([line for file in files for line in file.to_dict("records")])


def tidy(lines):
    runs = pd.DataFrame(lines, columns=list(COLUMNS))
    runs = runs.assign(lags=runs["lags"].astype(str) == "True").astype(COLUMNS)
    return runs.drop_duplicates(list(KEYS), keep="last").sort_values(list(KEYS))


def keep(path, *lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        runs = tidy([*read(path).to_dict("records"), *lines])
        with replacing(path) as file:
            runs.to_csv(file, index=False, float_format="%.6g")


def complete(given):
    """Does the missing runs, and returns how many failed."""
    failed, settings = 0, (False, True) if given.lags is None else (given.lags,)
    wanted = itertools.product(
        settings,
        given.learner or [*ENTRANTS, *WITHOUT],
        given.stream or STREAMS,
        given.delay or DELAYS,
    )
    for lags, learner, name, delay in sorted(wanted, key=lambda w: is_slow(w[1], STREAMS[w[2]])):
        key, spec = (learner, lags, name, delay), spec_of(learner, STREAMS[name], lags)
        done = key in read(given.runs)[list(KEYS)].itertuples(index=False, name=None)
        if spec is None or (done and not given.again):
            continue
        title = f"{learner}{' with lags' * lags} on {name}, delay {delay}:"
        try:
            scores = scored(spec, given.data / f"{name}.csv.gz", STREAMS[name], delay, lags)
        except (InputError, JavaError) as error:
            print(title, "FAILED.", error, file=sys.stderr, flush=True)
            failed += 1
            continue
        keep(given.runs, dict(zip(KEYS, key, strict=True)) | scores)
        print(title, *(f"{k} {v:.4g}" for k, v in scores.items()), file=sys.stderr, flush=True)
    return failed


def report(given):
    """Prints the tables and the targets, and returns how many of those are missed."""
    runs, missed = read(RUNS, given.runs), 0
    others = [learner for learner in given.learner or () if learner not in ENTRANTS]
    if given.runs == RUNS and PAGE.exists():
        PAGE.write_text(written_into(PAGE.read_text("utf-8"), tables(runs, ENTRANTS)), "utf-8")
    for name, table in tables(runs, [*ENTRANTS, *others]).items():
        print(f"{name}; in brackets, with labels {DELAYS[1]} rows late\n\n{table}\n")
    for learner in others or [STACKED]:
        found = list(findings(runs, learner))
        lines = [[what, f"{own:.4f}", f"{bound:.4f}", state] for what, own, bound, state in found]
        print(columns([[f"Target for {learner}", "Figure", "Bound", ""], *lines]))
        states = [state for *_, state in found]
        print(", ".join(f"{states.count(state)} {state}" for state in ("met", "MISSED", "not run")))
        missed += states.count("MISSED")
    print("Retention is measured on the reference study, and not here.")
    return missed


def arguments():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--data", type=Path, help="the folder of NAME.csv.gz; else nothing is run")
    parser.add_argument("--learner", action="append", help=f"{', '.join(ENTRANTS)}, or any spec")
    parser.add_argument("--stream", action="append", choices=STREAMS)
    parser.add_argument("--delay", action="append", type=int, choices=DELAYS)
    parser.add_argument("--lags", action=argparse.BooleanOptionalAction, help="by default, both")
    parser.add_argument("--again", action="store_true", help="also do the runs that are kept")
    parser.add_argument("--runs", type=Path, default=RUNS, help="keep the runs in this file")
    parser.add_argument("--take", type=Path, help="first copy the runs of this file into that one")
    given = parser.parse_args()
    if given.take and not given.take.is_file():
        parser.error(f"There is no {given.take}. Give --take a file that was given to --runs.")
    if given.again and not given.data:
        parser.error("--again needs the streams. Give their folder, as DATA or --data.")
    for name in (given.stream or STREAMS) if given.data else ():
        if not (given.data / f"{name}.csv.gz").is_file():
            parser.error(
                f"{given.data} has no {name}.csv.gz. Give the folder of the streams that "
                "docs/league.md lists, or choose some with --stream."
            )
    return given


if __name__ == "__main__":
    given = arguments()
    if given.take:
        keep(given.runs, *read(given.take).to_dict("records"))
    failed = complete(given) if given.data else 0
    sys.exit(bool(failed + report(given)))
