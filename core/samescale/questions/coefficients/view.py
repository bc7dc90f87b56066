"""What the Coefficients page is set to."""

from dataclasses import replace

from samescale.display.numbers import rounded
from samescale.display.section import Section
from samescale.notes import InputError, Note
from samescale.questions.coefficients import analysis, sections
from samescale.questions.coefficients.analysis import FittedEquation
from samescale.questions.coefficients.effects import Focus, usual_step
from samescale.questions.coefficients.equation_section import equation
from samescale.questions.coefficients.held_out import HeldOut, held_out_or_reason
from samescale.questions.coefficients.model import Model
from samescale.questions.coefficients.settings import (
    ASKED_ABOUT,
    LOGGED_FEATURES,
    MODEL,
    MODELLED_CLASS,
    OWN_PENALTY,
    PENALTY,
    SCALE_THE_TARGET,
    STEP,
    TARGET_LOG,
)
from samescale.reading.typed import Limits
from samescale.scaling.treatment import DEFAULT_METHOD, PER_COLUMN, after_log
from samescale.study.setting import Number
from samescale.study.study import Study


class CoefficientsView:
    """`tuned` is the chosen model, with any penalty left to cross-validation."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.dataset = study.dataset(for_model=True)
        self.target = self.dataset.require_target()
        self.scaling = study.scaling(study.scaler("equation"))
        if logged := study[LOGGED_FEATURES]:
            self.scaling = self.dataset.with_logs(self.scaling, logged)
        if self.target.levels:
            self.tuned = Model(study[MODEL], positive=study[MODELLED_CLASS])
        else:
            self.tuned = Model(study[MODEL], target_scaler=self._target_scaler())
        column = study[ASKED_ABOUT]
        is_quantity = any(quantity.name == column for quantity in self.dataset.quantities)
        self.takes_a_step = is_quantity and self.scaling.treatment(column).linear
        self.focus = Focus(column, study.stored(STEP.of(column)) if self.takes_a_step else None)

    def _target_scaler(self) -> str:
        """The features' scaler, or the usual one if they each have their own."""
        method = self.study.scaler("equation") if self.study[SCALE_THE_TARGET] else "none"
        return after_log(self.study[TARGET_LOG], DEFAULT_METHOD if method == PER_COLUMN else method)

    def step_setting(self) -> Number:
        """For the column that is asked about. The table says nothing of a step beyond its range."""
        summary = self.dataset.feature(self.focus.column).summary
        limits = Limits(0, summary.range, above=True)
        return replace(STEP.of(self.focus.column), default=usual_step(summary), limits=limits)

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
            return self.result().model
        except InputError:  # the page says why, once it has drawn the controls that could mend it
            return self.tuned.name

    def result(self) -> FittedEquation:
        return self.study.run(analysis.explain, self.dataset, self.model(), self.scaling)

    def checked(self) -> HeldOut | Note:
        return self.study.run(held_out_or_reason, self.dataset, self.model(), self.scaling, self.result())

    def in_real_units(self) -> Section:
        parts = self.dataset, self.result(), self.scaling, self.model(), self.checked(), self.focus
        return self.study.run(sections.in_real_units, *parts)

    def equation(self) -> Section:
        return self.study.run(equation, self.dataset, self.result(), self.checked())
