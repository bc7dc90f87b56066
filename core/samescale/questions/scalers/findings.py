"""What a briefing says of the scalers."""

from collections.abc import Mapping

from samescale.display import wording
from samescale.display.brief import Brief, brief
from samescale.display.section import Section
from samescale.notes import counted, listed
from samescale.questions.scalers.advice import Advice
from samescale.scaling.treatment import Scaling, Treatment

_IN_PLAIN_WORDS = {
    "long-tail": "A log pulls in a long tail of high values, which skew measures: 0 is symmetric.",
    "extremes": "Robust scaling uses the middle half of the values, so extreme ones do not set it.",
    "bounded": "Min-max scaling runs a column from 0 to 1.",
}


def advice(section: Section, advised: Mapping[str, Advice], used: Scaling) -> Brief:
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
    if any(used.treatment(name).name != treatment for name, treatment in scaled.items()):
        support += [f"The other findings use the chosen scaler ({wording.scaler_label(used.scaler)}), not this advice."]
    return brief(
        section,
        headline=f"We advise {plan}.",
        support=[" ".join(support)],
        advice=[f"Where scaling is needed, use {plan}."],
    )


def _scaling(treatment: str) -> str:
    chosen = Treatment(treatment)
    return f"{'a log then ' * bool(chosen.log)}{chosen.method.label} scaling"
