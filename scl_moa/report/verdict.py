"""The verdict on a study, in plain sentences."""

import math
import textwrap
from collections.abc import Iterable, Sequence

from scl_moa.report.words import BASELINES, chance, one_line, positive_class
from scl_moa.scores import names
from scl_moa.scores.metrics import NAN
from scl_moa.scores.run import RunScores
from scl_moa.scores.study import StudyScores
from scl_moa.scores.verdict import Match, Rival, backward_transfer

# A smaller fall is no forgetting to speak of: in kappa or accuracy, or as a share of the RMSE.
_SLIGHT = 0.02


def verdict_text(study: StudyScores[RunScores]) -> str:
    """A paragraph for each scenario."""
    paragraphs = verdicts(study)
    texts = [f"{name}: " * (len(paragraphs) > 1) + text for name, text in paragraphs.items()]
    return "\n\n".join(
        textwrap.fill(one_line(text), 100, break_long_words=False, break_on_hyphens=False)
        for text in texts
    )


def verdicts(study: StudyScores[RunScores]) -> dict[str, str]:
    return {scenario: " ".join(_sentences(study, scenario)) for scenario in study.groups()}


def _sentences(study: StudyScores[RunScores], scenario: str) -> Iterable[str]:
    runs, (score, means) = study.groups()[scenario], study._standings(scenario)
    if means.empty:
        yield f"No learner has a defined {names.title_of(score)}, so none can be called best."
        return
    best, *others = means.index
    first, match = runs[best][0], Match(study, scenario, best, score)
    form, about = names.form_of(score, first._task), [names.mean_of(score)]
    if names.stream_metric(score) in names.OF_POSITIVE and first.classes:
        about.append(positive_class(first))
    about += ["less is better"] * names.less_is_better(score)
    by = f"{names.title_of(score)} ({'; '.join(about)})"
    if others:
        yield from _of_runner_up(best, match.value, match.against(others[0]), by, form)
    else:
        yield f"{best} scores {match.value:{form}} by {by}."
    if lacking := [learner for learner in runs if learner not in means]:
        yield f"That score is undefined for {_joined(lacking)}."
    if failed := dict.fromkeys(f.learner for f in study.failures if f.scenario == scenario):
        yield f"Runs of {_joined(list(failed))} failed and are left out, which may change that."
    subject = best
    if names.stream_metric(score) is None:  # baselines are not scored on held-out rows
        score = study._usual_score(scenario)
        match, form = Match(study, scenario, best, score), first._task.form
        subject = f"With a {names.title_of(score)} of {match.value:{form}}, {best}"
    if baselines := match.against_baselines():
        yield _of_baselines(subject, baselines, form)
    yield _of_forgetting(runs[best])
    if first.probe and not math.isnan(
        recall := study._means(scenario, "recall_bwt").get(best, NAN)
    ):
        yield f"After a probe of {first.probe} rows, its BWT is {recall:{first._task.form}}."


def _of_runner_up(best: str, value: float, rival: Rival, by: str, form: str) -> Iterable[str]:
    if rival.lead == 0:
        yield f"{best} and {rival.name} tie by {by}, at {value:{form}}."
        return
    yield f"{best} is best by {by}: {value:{form}}, against {rival.value:{form}} for {rival.name}."
    lead = format(rival.lead, form)
    yield f"Its lead of {lead if float(lead) else format(rival.lead, '.1g')} {_standing(rival)}."


def _standing(rival: Rival) -> str:
    if math.isnan(rival.p):
        more = "runs" if rival.samples.endswith(" runs") else "rows or runs"
        return f"could be chance; a test needs more {more}"
    return f"{'is beyond' if rival.is_clear else 'could be'} chance {_evidence(rival)}"


def _evidence(rival: Rival) -> str:
    return f"({chance(rival.p)}, over {rival.samples})"


def _of_baselines(subject: str, baselines: Sequence[Rival], form: str) -> str:
    def named(rival: Rival) -> str:
        return f"the {BASELINES[rival.name].replace(' ', '-')} baseline ({rival.value:{form}})"

    if ahead := [rival for rival in baselines if rival.lead <= 0]:
        return f"{subject} does not beat {_joined(list(map(named, ahead)), 'or')}."
    if doubtful := next((rival for rival in baselines if not rival.is_clear), None):
        return f"{subject} is ahead of {named(doubtful)}, but that {_standing(doubtful)}."
    rest = " and the weaker ones" * (len(baselines) > 1)
    weakest = max(baselines, key=lambda rival: rival.p)
    return f"{subject} beats {named(baselines[0])}{rest}, beyond chance {_evidence(weakest)}."


def _of_forgetting(runs: Sequence[RunScores]) -> str:
    first = runs[0]
    if not first._holds_out:
        return "Forgetting is not measured, since no rows are held out."
    metric, bwt = backward_transfer(runs)
    if math.isnan(bwt["mean"]):
        return "Forgetting is not measured, since no earlier concept has a score on held-out rows."
    task, earlier = first._task, "concepts" if first._has_true_boundaries else "periods"
    is_error, fall = task.metrics[metric].is_error, -bwt["mean"]
    change = (
        f"on held-out {task.row}s of earlier {earlier}, its {task.metrics[metric].title} "
        f"{'rises' if (fall > 0) == is_error else 'falls'} by {abs(fall):{task.form}} on average"
    )
    if fall <= _SLIGHT * (first.scores(metric)["average"] if is_error else 1):
        return f"It {'hardly forgets' if fall > 0 else 'does not forget'}: {change}."
    if math.isnan(bwt["high"]):
        return f"It appears to forget: {change}."
    if bwt["high"] < 0:
        return f"It forgets: {change}."
    return f"It may forget: {change}, which could be chance."


def _joined(items: Sequence[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, (", ".join(items[:-1]), items[-1])))
