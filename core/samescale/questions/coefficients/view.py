"""What the Coefficients page is set to."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from samescale.display.numbers import rounded
from samescale.display.section import Section
from samescale.notes import InputError, Note, quoted
from samescale.preparing.columns import OTHER_LEVEL
from samescale.preparing.dependence import Dependence
from samescale.preparing.likely_dependence import clustered_by, time_order_by
from samescale.preparing.new_row import starting_values
from samescale.preparing.prepare import prepare
from samescale.questions.coefficients import analysis, sections
from samescale.questions.coefficients.analysis import FittedEquation
from samescale.questions.coefficients.bends import MOST_ROWS_FOR_BENDS, Bend, find_bend
from samescale.questions.coefficients.by_group import ByGroup, effect_by_group, grouping_columns
from samescale.questions.coefficients.by_group_section import by_group_section, reversal_notes
from samescale.questions.coefficients.curve_section import bend_notes, curve_section
from samescale.questions.coefficients.dependent_rows import allowing_for
from samescale.questions.coefficients.effects import Effect, Effects, Telling, effects_of
from samescale.questions.coefficients.equation_section import equation
from samescale.questions.coefficients.headline import Headline, choose_headline
from samescale.questions.coefficients.held_out import HeldOut, held_out_or_reason
from samescale.questions.coefficients.interval_notes import unsuited_split
from samescale.questions.coefficients.model import Model
from samescale.questions.coefficients.natural_steps import natural_step
from samescale.questions.coefficients.settings import (
    AS_ODDS,
    ASKED_ABOUT,
    BY_CLUSTER,
    BY_TIME,
    CATEGORIES,
    CHANGED_ROW,
    GROUPS,
    LOGGED_FEATURES,
    MODEL,
    MODELLED_CLASS,
    OWN_PENALTY,
    PENALTY,
    REFERENCE,
    ROWS_ARE,
    SCALE_THE_TARGET,
    STARTING_ROW,
    STEP,
    TARGET_LOG,
)
from samescale.questions.coefficients.what_if_section import what_if_section
from samescale.reading.typed import Limits
from samescale.scaling.methods import log_for
from samescale.scaling.treatment import DEFAULT_METHOD, PER_COLUMN, after_log
from samescale.study.choice import Choice
from samescale.study.setting import Number
from samescale.study.study import Study


class CoefficientsView:
    """`tuned` is the chosen model, with any penalty left to cross-validation."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.categories = study[CATEGORIES]
        self.dataset = study.dataset(for_model=True)
        if self.categories:
            self.dataset = study.run(
                prepare, study.store(), study.plan().with_categories(self.categories), for_model=True
            )
        self.target = self.dataset.require_target()
        self.scaling = study.scaling(study.scaler("equation"))
        if logged := study[LOGGED_FEATURES]:
            self.scaling = self.dataset.with_logs(self.scaling, logged)
        self.tuned = Model(study[MODEL], references=self._references(), pools_small_levels=True)
        if self.target.levels:
            self.tuned = replace(self.tuned, positive=study[MODELLED_CLASS])
        else:
            self.tuned = replace(self.tuned, target_scaler=self._target_scaler())

    def _references(self) -> dict[str, str]:
        """Unless one was chosen, a flag is compared with its "no", and a category with its commonest level."""
        references = {}
        for column in (column for column in self.dataset.features if column.role == "category"):
            chosen = self.study[REFERENCE.of(column.name)]
            levels = (*column.levels, OTHER_LEVEL)
            if chosen not in levels and self.study.roles()[column.name] == "flag":
                chosen = self.study.store().get(column.name, "flag").levels[0]
            if chosen in levels[1:]:
                references[column.name] = chosen
        return references

    def _target_scaler(self) -> str:
        """The features' scaler, or the usual one if they each have their own."""
        method = self.study.scaler("equation") if self.study[SCALE_THE_TARGET] else "none"
        return after_log(self.study[TARGET_LOG], DEFAULT_METHOD if method == PER_COLUMN else method)

    def levels_of(self, name: str) -> tuple[str, ...]:
        """Those that are left after pooling, the reference first."""
        column = self.dataset.feature(name)
        with suppress(InputError):
            column = self._independent().pooling.apply(self.dataset).feature(name)
        return column.levels

    def log_that_mends(self) -> tuple[str, Mapping[str, Any]] | None:
        """The column to log, and the settings that do it."""
        bend = self.bend()
        if bend is None or bend.mended_by is None:
            return None
        if bend.mended_by == "target":
            return self.target.name, TARGET_LOG.set_to(log_for(self.target.summary) or "log")
        name = self.headline().subject.term.column
        return name, LOGGED_FEATURES.set_to([*self.study[LOGGED_FEATURES], name])

    def stepped_columns(self) -> list[str]:
        """A logged column is read per doubling, and a reshaped one has no step."""
        return [c.name for c in self.dataset.quantities if self.dataset.treatment(c, self.scaling).linear]

    def step_setting(self, name: str) -> Number:
        """The table says nothing of a step beyond the column's range."""
        summary = self.dataset.feature(name).summary
        usual = natural_step(summary, self.dataset.unit(name), name)
        return replace(STEP.of(name), default=usual, limits=Limits(0, summary.range, above=True))

    def penalty_setting(self) -> Number:
        """For this model, target and scaler. It starts on the tuned penalty."""
        member = ".".join([self.tuned.name, self.target.name, self.tuned.target_scaler, self.study.scaler("equation")])
        tuned = self.study.run(analysis.explain, self.dataset, self.tuned, self.scaling).penalty
        return PENALTY.of(member).starting_on(rounded(tuned or 1.0))

    def model(self) -> Model:
        if self.tuned.form.penalised and self.study[OWN_PENALTY]:
            return replace(self.tuned, penalty=self.study[self.penalty_setting()])
        return self.tuned

    def model_in_use(self) -> str:
        """Ridge stands in where plain logistic regression has no finite answer."""
        try:
            return self._independent().model
        except InputError:  # the page says why, once it has drawn the controls that could mend it
            return self.tuned.name

    def dependence(self) -> Dependence:
        chosen = self.study[ROWS_ARE]
        if chosen.startswith(BY_CLUSTER):
            return self.study.run(clustered_by, self.dataset, chosen.removeprefix(BY_CLUSTER))
        if chosen.startswith(BY_TIME):
            return Dependence(time=self.study.run(time_order_by, self.dataset, chosen.removeprefix(BY_TIME)))
        return Dependence()

    def _independent(self) -> FittedEquation:
        return self.study.run(analysis.explain, self.dataset, self.model(), self.scaling)

    def result(self) -> FittedEquation:
        return self.study.run(allowing_for, self.dataset, self._independent(), self.dependence())

    def checked(self) -> HeldOut | Note:
        return self.study.run(held_out_or_reason, self.dataset, self.model(), self.scaling, self._independent())

    def effects(self) -> Effects:
        steps = {name: self.study[self.step_setting(name)] for name in self.stepped_columns()}
        telling = Telling(steps, self.study[AS_ODDS])
        return self.study.run(effects_of, self.dataset, self.result(), telling)

    def headline(self) -> Headline:
        return choose_headline(self.effects(), self.study[ASKED_ABOUT])

    def bend(self) -> Bend | None:
        """None for a flag or a category."""
        subject = self.headline().subject
        if subject.term.level is not None:
            return None
        return self.study.run(find_bend, self.dataset, self.result(), subject.place)

    def in_real_units(self) -> Section:
        headline = self.headline()
        checked = self.checked() if self.result().form.penalised else None
        doubts = self._doubts(headline.effect) if headline.effect else []
        parts = self.effects(), headline, self.scaling, self.model(), checked, self.study.dependence(), doubts
        return self.study.run(sections.in_real_units, *parts)

    def _doubts(self, effect: Effect) -> list[Note]:
        """In a large table, the groups are left to their own panel, so that the headline need not wait."""
        doubts = bend_notes(self.effects(), effect, self.bend())
        groups = self.groups_setting() if len(self.dataset) <= MOST_ROWS_FOR_BENDS else None
        if groups and self.study[groups] not in self.effects().columns:
            with suppress(InputError):
                doubts = [*reversal_notes(self.effects(), effect, self.by_group()), *doubts]
        return doubts

    def curve(self) -> Section:
        return self.study.run(curve_section, self.effects(), self.headline().subject, self.bend())

    def groups_setting(self) -> Choice[str] | None:
        """It starts on the category that is most related to the target. None if there is nothing to group by."""
        asked = self.headline().subject.term.column
        names = [name for name in self.study.run(grouping_columns, self.dataset) if name != asked]
        return GROUPS.among(names) if names else None

    def by_group(self) -> ByGroup:
        if (setting := self.groups_setting()) is None:
            raise InputError.of("no-groups", "The table has no other category to group by.", "Make one on Shape.")
        return self.study.run(effect_by_group, self.effects(), self.headline().subject, self.study[setting])

    def groups(self) -> Section:
        return self.study.run(by_group_section, self.effects(), self.headline().subject, self.by_group())

    def starting_row(self) -> int | None:
        label = self.study[STARTING_ROW]
        return self.dataset.find(label) if label else None

    def what_if(self) -> Section:
        row = self.starting_row()
        if row is None and (label := self.study[STARTING_ROW]):
            message = f"No row in use is called {quoted(label)}."
            raise InputError.of("unknown-row", message, "Choose another, or start from a typical row.")
        start, changed = starting_values(self.dataset, row), CHANGED_ROW.values_in(self.study, self.dataset, row)
        return self.study.run(what_if_section, self.dataset, self.result(), row, start, changed)

    def equation(self, fewest: int = 0) -> Section:
        section = self.study.run(equation, self.dataset, self._independent(), self.checked(), fewest)
        return replace(section, caveats=[*unsuited_split(self.dataset, self.study.dependence()), *section.caveats])
