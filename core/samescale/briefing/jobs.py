"""What an analyst came to do: each job's card on the Answer page, and its deck."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from samescale.briefing.all_findings import all_findings
from samescale.briefing.answer import Card, Checks, attempt
from samescale.display.brief import Brief
from samescale.notes import Note
from samescale.questions.coefficients import settings as coefficients
from samescale.questions.models import settings as models
from samescale.questions.neighbours import settings as neighbours
from samescale.questions.rankings import settings as rankings
from samescale.questions.segments import settings as segments
from samescale.study.study import Study

_FEWEST_TO_SEGMENT = 20


@dataclass(frozen=True)
class Job:
    """It is done on `page`, once the settings in `opens_with` are set. The rest are names of findings.

    Its card has its first `result`, and the `check` of what scaling changes.
    Its deck has the `slides` that apply and have something to say; those that are `essential` always have.
    Where there are too many, the `spare` ones give way, in that order.
    """

    name: str
    label: str
    question: str
    page: str
    opens_with: Mapping[str, Any]
    result: str
    check: str
    slides: Sequence[str]
    essential: Sequence[str] = ()
    spare: Sequence[str] = ()


_ALL = (
    Job(
        "peers",
        "Compare with peers",
        "How does each compare with others like it?",
        "neighbours",
        neighbours.TAB.set_to("peers"),
        result="peers",
        check="neighbours",
        slides=("peers", "row", "all-peers", "gaps", "neighbours"),
        essential=("all-peers", "neighbours"),
    ),
    Job(
        "effects",
        "See what goes with an outcome",
        "What goes with the outcome, and by how much?",
        "coefficients",
        coefficients.TAB.set_to("terms"),
        result="coefficients",
        check="coefficients",
        slides=("coefficients", "effect-shape", "effect-groups", "effects-scaling"),
        essential=("coefficients",),
    ),
    Job(
        "segments",
        "Split into segments",
        "Which segments are there, and what is each worth?",
        "segments",
        segments.TAB.set_to("cards"),
        result="cards",
        check="segments",
        slides=("cards", "segment-traits", "moves", "segments"),
        essential=("segments",),
    ),
    Job(
        "ranking",
        "Rank",
        "Who ranks highest, and why?",
        "rankings",
        rankings.TAB.set_to("leaders"),
        result="ranking",
        check="ranking-units",
        slides=("ranking", "rank-reasons", "risers", "influence", "rank-ranges"),
        spare=("influence",),
    ),
    Job(
        "scaling",
        "Prepare for a model",
        "Do the units of our columns change our answer?",
        "models",
        models.TAB.set_to("grid"),
        result="models",
        check="models",
        slides=("spreads", "neighbours", "segments", "ranking-units", "models", "audit", "drift"),
        spare=("spreads", "segments", "models"),
    ),
)
JOBS = {job.name: job for job in _ALL}


@dataclass(frozen=True, eq=False)
class JobCard:
    """The job's first `result`, what scaling `changed` in it, and any `warning`."""

    job: Job
    result: str
    changed: str
    check: Card
    warning: str = ""


def by_fit(study: Study) -> tuple[list[Job], dict[str, str]]:
    """The jobs that suit the table, the likeliest first; and by name, what each of the others lacks."""
    target, measure = study.target(), study[neighbours.MEASURE]
    lacking = {}
    if not all_findings()["ranking-units"].applies(study):
        lacking["ranking"] = "Say which way is better in each column."
    if not target:
        lacking |= dict.fromkeys(("effects", "scaling"), "Choose a target first.")
    if len(study.numeric_features()) < 2 or len(study.rows()) < _FEWEST_TO_SEGMENT:
        lacking["segments"] = f"It suits a table of {_FEWEST_TO_SEGMENT} rows or more, with several numbers in each."
    if study.roles().get(measure) == "quantity":
        order = ["peers", "effects", "segments"]
    elif target:
        order = ["effects", "segments", "peers"]
    else:
        order = ["segments", "peers"]
    return [JOBS[name] for name in ("ranking", *order, "scaling") if name not in lacking], lacking


def quickest_first(jobs: Sequence[Job]) -> list[Job]:
    return sorted(jobs, key=lambda job: ("effects", "ranking", "segments", "peers", "scaling").index(job.name))


def job_card(job: Job, checks: Checks) -> JobCard | Note:
    """Or else what the job needs before it can be done."""
    study, check = checks.study, checks[job.check]
    name = "row" if job.result == "peers" and not study[neighbours.MEASURE] else job.result
    found = (check.brief or check.needs) if name == job.check else attempt(all_findings()[name], study)
    if not isinstance(found, Brief):
        assert found
        return found
    if job.name == "effects":
        scaling = attempt(all_findings()["effects-scaling"], study)
        return JobCard(job, check.sentence, scaling.headline if isinstance(scaling, Brief) else "", check)
    if job.name == "scaling":
        audit = checks["audit"]
        return JobCard(job, f"{found.finding}.", check.sentence, check, "" if audit.change == "no" else audit.sentence)
    result = f"For example: {found.short_title}." if job.name == "peers" and found.title else found.statement
    return JobCard(job, result, check.sentence, check)
