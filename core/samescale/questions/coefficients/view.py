"""What the Coefficients page is set to."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from samescale.cached import cached_property
from samescale.display.section import Section
from samescale.equation.fitted import FittedEquation
from samescale.equation.held_out import HeldOut
from samescale.equation.shared import SharedEquation
from samescale.notes import InputError, Note, quoted
from samescale.preparing.leaks.repeats import find_padding
from samescale.preparing.new_row import starting_values
from samescale.preparing.steps.band import Band
from samescale.questions.coefficients import settings
from samescale.questions.coefficients.closer.bends import MOST_ROWS_FOR_BENDS, Bend, find_bend
from samescale.questions.coefficients.closer.by_group import ByGroup, effect_by_group, grouping_columns
from samescale.questions.coefficients.closer.by_group_section import by_group_section, reversal_notes
from samescale.questions.coefficients.closer.curve_section import bend_notes, curve_section
from samescale.questions.coefficients.closer.equation_section import equation
from samescale.questions.coefficients.closer.rows import RowPredictions, predict_rows
from samescale.questions.coefficients.closer.rows_section import below_zero_notes, rows_section
from samescale.questions.coefficients.closer.what_if import typical_row
from samescale.questions.coefficients.closer.what_if_section import what_if_section
from samescale.questions.coefficients.ranking.bands import Bands
from samescale.questions.coefficients.ranking.caveats import left_out_notes, step_notes
from samescale.questions.coefficients.ranking.effects import Effect, Telling
from samescale.questions.coefficients.ranking.evidence import Evidence, Witness, gather
from samescale.questions.coefficients.ranking.headline import Headline, choose_headline
from samescale.questions.coefficients.ranking.interval_notes import unsuited_split
from samescale.questions.coefficients.ranking.ranked import RankedEffects, rank
from samescale.questions.coefficients.ranking.section import in_real_units
from samescale.questions.coefficients.ranking.steps import usual_step
from samescale.reading.typed import Limits
from samescale.scaling.methods import log_for
from samescale.study.choice import Choice
from samescale.study.equation import StudyEquation
from samescale.study.equation_settings import LOGGED_FEATURES, ROW_WEIGHTS, TARGET_LOG
from samescale.study.setting import Number


class CoefficientsView(StudyEquation):
    def result(self) -> FittedEquation:
        return self.shared.result

    def checked(self) -> HeldOut | Note:
        return self.trial().held_out

    def evidence(self) -> Evidence:
        return self.study.run(gather, self.shared)

    @cached_property
    def _asked(self) -> Witness | None:
        """For a column that was asked about and that no equation behind the list has."""
        name = self.study[settings.ASKED_ABOUT]
        if not name or any(own.column.name == name and own.coding == "as it is" for own in self.evidence().sources):
            return None
        return self.study.run(_source_for, self.shared, name, self.study.roles()[name] == "quantity")

    def step_settings(self) -> dict[str, Number]:
        """For each quantity that is read in steps. The table says nothing of a step beyond its range."""
        found = {}
        for source in filter(None, (*self.evidence().sources, self._asked)):
            result, name = source.result, source.column.name
            is_linear = result.ruler.columns[result.places[name][0]].treatment.linear
            if is_linear and not source.column.levels and not result.made_of(name):
                limits = Limits(0, result.dataset.feature(name).summary.range, above=True)
                found[name] = replace(settings.STEP.of(name), default=usual_step(result, name), limits=limits)
        return found

    @cached_property
    def ranking(self) -> RankedEffects:
        steps = {name: self.study[setting] for name, setting in self.step_settings().items()}
        telling = Telling(steps, self.study[settings.AS_ODDS] and bool(self.target.levels))
        checked = self.checked() if self.result().form.penalised else None
        predicts = isinstance(checked, HeldOut) and checked.beats_guessing
        return self.study.run(rank, self.evidence(), telling, self._asked, predicts=predicts)

    def headline(self) -> Headline:
        return self.study.run(choose_headline, self.ranking, self.study[settings.ASKED_ABOUT])

    def in_real_units(self) -> Section:
        headline = self.headline()
        checked = self.checked() if self.result().form.penalised or not self.ranking.lines else None
        has_a_figure = (headline.stands_out or headline.asked) and not headline.subject.no_effect_because
        doubts = self._doubts(headline.subject) if has_a_figure and not self.result().is_told_apart else []
        doubts = [*filter(None, [self.padding()]), *doubts]
        return self.study.run(in_real_units, self.ranking, headline, checked, self.study.dependence(), doubts)

    def padding(self) -> Note | None:
        return self.study.run(find_padding, self.rows)

    def left_out(self) -> list[str]:
        """The columns that one click can bring in."""
        notes = [*left_out_notes(self.ranking), *self.study.left_out()]
        names = dict.fromkeys(name for note in notes for name in note.left_out)
        return [name for name in names if name in self.study.roles() and name != self.study[ROW_WEIGHTS]]

    def _doubts(self, effect: Effect) -> list[Note]:
        """In a large table, the groups are left to their own panel, so that the headline need not wait."""
        doubts = bend_notes(effect, self.bend()) if effect.kind == "quantity" else []
        groups = self.groups_setting() if len(self.rows) <= MOST_ROWS_FOR_BENDS else None
        if groups and self.study[groups] not in effect.result.names:
            with suppress(InputError):
                doubts = [*reversal_notes(effect, self.by_group()), *doubts]
        return doubts

    def _along(self) -> Effect:
        """A column that the list has in bands is drawn along its values."""
        subject = self.headline().subject
        return next(iter(self.ranking.as_it_is(subject.column)), subject) if subject.kind == "bands" else subject

    def bend(self) -> Bend | None:
        """None for a flag or a category."""
        effect = self._along()
        return self.study.run(find_bend, effect.result, effect.place) if effect.kind == "quantity" else None

    def curve(self) -> Section:
        return self.study.run(curve_section, self.evidence(), self._along(), self.bend())

    def bands_to_keep(self) -> Band | None:
        """The step that makes a category of the bands that are shown along a column."""
        name = self._along().column
        cuts = self.evidence().bands.get(name, Bands()).cuts
        free = f"{name} band".casefold() not in map(str.casefold, self.study.roles())
        made_last = (within := self.study.shaped().within) and name in within.outputs
        return Band(f"{name} band", name, cuts) if cuts and free and not made_last else None

    def log_of_the_target(self) -> Mapping[str, Any]:
        return TARGET_LOG.set_to(log_for(self.target.summary) or "log")

    def log_that_mends(self) -> tuple[str, Mapping[str, Any]] | None:
        """The column to log, and the settings that do it."""
        bend, subject = self.bend(), self.headline().subject
        if bend is None or bend.mended_by is None or subject.kind != "quantity":
            return None
        if bend.mended_by == "target":
            return self.target.name, self.log_of_the_target()
        if subject.column not in self.study.numeric_features():
            return None
        return subject.column, LOGGED_FEATURES.set_to([*self.study[LOGGED_FEATURES], subject.column])

    def groups_setting(self) -> Choice[str] | None:
        """It starts on the category that is most related to the target. None if there is nothing to group by."""
        barred = (self.headline().subject.column, *self.selection.because("giveaway"))
        names = [name for name in self.study.run(grouping_columns, self.rows) if name not in barred]
        return settings.GROUPS.among(names) if names else None

    def by_group(self) -> ByGroup:
        if (setting := self.groups_setting()) is None:
            raise InputError.of("no-groups", "The table has no other category to group by.", "Make one on Shape.")
        return self.study.run(effect_by_group, self.headline().subject, self.study[setting])

    def groups(self) -> Section:
        return self.study.run(by_group_section, self.headline().subject, self.by_group())

    def row_predictions(self) -> RowPredictions:
        return self.study.run(predict_rows, self.result(), self.trial())

    def predicts_below_zero(self) -> bool:
        return bool(below_zero_notes(self.row_predictions())) and not self.study[TARGET_LOG]

    def predictions(self) -> Section:
        percent = self.study[settings.PERCENT_ACTED_ON] if self.target.levels else 0
        return self._with_its_limits(self.study.run(rows_section, self.row_predictions(), percent, len(self.offered)))

    def starting_row(self) -> int | None:
        label = self.study[settings.STARTING_ROW]
        return self.result().dataset.find(label) if label else None

    def what_if(self) -> Section:
        result, row = self.result(), self.starting_row()
        if row is None and (label := self.study[settings.STARTING_ROW]):
            message = f"No row that has all of the equation's columns is called {quoted(label)}."
            raise InputError.of("unknown-row", message, "Choose another, or start from a typical row.")
        start = typical_row(result) if row is None else starting_values(result.dataset, row)
        changed = settings.CHANGED_ROW.values_in(self.study, result.dataset, row)
        return self._with_its_limits(self.study.run(what_if_section, result, row, start, changed))

    def _with_its_limits(self, section: Section) -> Section:
        return replace(section, caveats=[*filter(None, [self.padding()]), *step_notes(self.ranking), *section.caveats])

    def equation(self, fewest: int = 0) -> Section:
        section = self._with_its_limits(self.study.run(equation, self.result(), self.checked(), fewest))
        return replace(section, caveats=[*unsuited_split(self.rows, self.study.dependence()), *section.caveats])


def _source_for(shared: SharedEquation, name: str, is_quantity: bool) -> Witness:
    offered = shared.selection.offered
    column = offered.column(name, "quantity" if is_quantity else "category")
    if name in (own.name for own in offered.features):
        column = offered.feature(name)
    result = shared.with_column(column)
    if name not in result.places:
        message = f"{quoted(name)} does not vary by itself in the rows that the equation uses, so it has no figure."
        raise InputError.of("no-single-effect", message, "Ask about another column.", name)
    return Witness(result, column)
