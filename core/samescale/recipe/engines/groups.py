"""Each group's centre and spread, over all its rows."""

from dataclasses import replace

import narwhals as nw
import numpy as np

from samescale.notes import Note
from samescale.preparing.columns import as_numbers
from samescale.preparing.steps.within import MOST_GROUPS, FittedGroups, pooled_note, require_few_groups
from samescale.recipe.engines import values
from samescale.recipe.engines.lazy_table import LazyTable
from samescale.recipe.engines.rulers import Measured, refitted, reshaping, shares_for
from samescale.recipe.engines.sampling import Sampled
from samescale.recipe.engines.summaries import Totals, WholeSummary, moments
from samescale.recipe.engines.translating import Translator
from samescale.recipe.engines.values import Kind
from samescale.scaling.fitting import fit_line
from samescale.scaling.groups import GroupRuler, has_own_parameters
from samescale.scaling.ruler import ColumnRuler


def refit_groups(groups: FittedGroups, sample: Sampled) -> tuple[FittedGroups, list[Note]]:
    table = sample.table
    sources = {}
    for name, drawn in groups.rulers.items():
        source = drawn.pooled.column
        sources[name] = Measured(drawn.pooled, values.number(table[source]), as_numbers(sample.rows[source]))
    pooled = {name: ruler for name, (ruler, _) in refitted(table, sources).items()}
    translate = Translator(table)
    shaped = {name: reshaping(translate, ruler, sources[name].x) for name, ruler in pooled.items()}
    found = _by_group(translate.table(), groups.group, shaped, pooled)
    rulers = {}
    notes = [note for ruler in pooled.values() for note in ruler.notes]
    for name, ruler in pooled.items():
        members = found[name]
        parameters = {}
        others = {}
        for group, own in members.items():
            if group and has_own_parameters(own):
                line = fit_line(ruler, own, own)
                parameters[group] = line.centre, line.spread
            elif own.count:
                others[group or "(blank)"] = own.count
        rulers[name] = GroupRuler(replace(ruler, notes=(), sd_fallback=False), parameters)
        if others:
            notes.append(pooled_note(sum(others.values()), [ruler.column], list(others)))
    return replace(groups, rulers=rulers), notes


def _by_group(
    table: LazyTable, group: str, columns: dict[str, nw.Expr], rulers: dict[str, ColumnRuler]
) -> dict[str, dict[str, WholeSummary]]:
    """For each column, each group's summary. Deviations are from the group's mean, which is joined back first."""
    table, (key, *aliases) = table.with_spare([table.words(group), *columns.values()])
    rows = table.frame.select(key, *aliases)
    means = rows.group_by(key).agg(**{f"{alias}_origin": nw.col(alias).mean() for alias in aliases})
    asked: dict[tuple[str, str | float], nw.Expr] = {}
    for alias, (name, ruler) in zip(aliases, rulers.items(), strict=True):
        x, origin = nw.col(alias), nw.col(f"{alias}_origin")
        asked |= {(name, statistic): formula for statistic, formula in moments(x, origin, 1).items()}
        asked |= {(name, share): x.quantile(share, "linear") for share in shares_for(ruler)}
        asked[name, "origin"] = origin.max()
    formulas = {f"a{place}": formula for place, formula in enumerate(asked.values())}
    found = table.collected(rows.join(means, on=key).group_by(key).agg(**formulas).head(MOST_GROUPS + 2))
    if (found[key] != "").sum() > MOST_GROUPS:
        require_few_groups(group, replace(table, frame=means.filter(nw.col(key) != "")).count())
    found[key] = [_as_in_pandas(word, table[group].kind) for word in found[key]]
    summaries: dict[str, dict[str, WholeSummary]] = {name: {} for name in rulers}
    for label, *numbers in found.sort_values(key).astype(dict.fromkeys(formulas, float)).itertuples(index=False):
        row = dict(zip(asked, numbers, strict=True))
        for name, ruler in rulers.items():
            totals = Totals(
                count=int(row[name, "count"]),
                missing=0,
                unit=1,
                quantiles={share: row[name, share] for share in shares_for(ruler)},
                **{field: row[name, field] for field in ("minimum", "maximum", "origin", "deviations", "squares")},
            )
            summaries[name][label] = WholeSummary(np.empty(0), totals)
    return summaries


def _as_in_pandas(word: str, kind: Kind) -> str:
    if word and kind == "day":
        return f"{word} 00:00:00"
    return word.title() if kind == "boolean" else word
