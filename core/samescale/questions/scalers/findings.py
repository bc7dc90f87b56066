"""What a briefing says of the scalers."""

from samescale.display.brief import Brief, brief
from samescale.notes import counted, listed
from samescale.preparing.fits.advice import advise_all
from samescale.questions.scalers import advice_section
from samescale.questions.scalers.view import ScalersView
from samescale.scaling.treatment import Treatment
from samescale.study.finding import Finding
from samescale.study.study import Study

_IN_PLAIN_WORDS = {
    "long-tail": "A log pulls in a long tail of high values, which skew measures: 0 is symmetric.",
    "extremes": "Robust scaling uses the middle half of the values, so extreme ones do not set it.",
    "bounded": "Min-max scaling runs a column from 0 to 1.",
}


def _advice(study: Study) -> Brief:
    advised = study.run(advise_all, study.dataset_before_groups())
    section = study.run(advice_section.section, advised)
    groups: dict[str, list[str]] = {}
    scaled = {name: entry.treatment for name, entry in advised.items() if Treatment(entry.treatment).changes_values}
    for name, treatment in scaled.items():
        groups.setdefault(_scaling(treatment), []).append(name)
    if not groups:
        return brief(section)
    ordered = sorted(groups.items(), key=lambda group: -len(group[1]))
    parts = [
        f"{label} for {listed(names) if len(names) <= 2 else counted(len(names), 'column')}" for label, names in ordered
    ]
    plan = f"{ordered[0][0]} for every quantity" if len(parts) == 1 else "; ".join(parts)
    support = ["Standard scaling measures each value from its column's average, in units of that column's spread."]
    support += [text for reason, text in _IN_PLAIN_WORDS.items() if any(e.reason == reason for e in advised.values())]
    support += ["This advice comes from each column's shape. It does not promise a better model."]
    leads = len(ordered) == 1 or len(ordered[0][1]) > len(ordered[1][1])
    title = f"We advise {ordered[0][0]} for " + (counted(len(ordered[0][1]), "column") if parts[1:] else "every column")
    return brief(
        section,
        headline=f"We advise {plan}.",
        support=[" ".join(support)],
        advice={"scaler-by-column": f"Where scaling is needed, use {plan}."},
        title=title if leads else "No one scaler suits most of the columns",
    )


def _scaling(treatment: str) -> str:
    chosen = Treatment(treatment)
    method = f"{chosen.method.label} scaling"
    return f"a log then {method}" if chosen.log else method


def _one_column(study: Study) -> Brief:
    """Without the legend, which names a row."""
    return brief(ScalersView(study).one_column(), support=[])


def _extreme_value(study: Study) -> Brief:
    section = ScalersView(study).what_if()
    return brief(section, title=section.headline.partition("? That")[0] + "?")


def _all_columns(study: Study) -> Brief:
    return brief(ScalersView(study).all_columns())


def _setters(study: Study) -> Brief:
    return brief(ScalersView(study).values_that_set_the_ruler())


FINDINGS = (
    Finding("advice", "How to scale each column", _advice),
    Finding("column", "One column under each scaler", _one_column),
    Finding("all-columns", "The columns on one axis", _all_columns),
    Finding("ruler-setters", "The values that set the ruler", _setters, personal=True),
    Finding("extreme", "What an extreme value does", _extreme_value),
)
