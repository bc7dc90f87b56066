"""What the Coefficients page is set to."""

from dataclasses import replace

from samescale.display.numbers import rounded
from samescale.display.section import Section
from samescale.notes import InputError, Note
from samescale.preparing.defaults import default_positive
from samescale.questions.coefficients import analysis, sections
from samescale.questions.coefficients.analysis import PENALISED, FittedEquation, Model
from samescale.questions.coefficients.effects import Focus, usual_step
from samescale.questions.coefficients.equation_section import equation
from samescale.questions.coefficients.held_out import HeldOut, held_out_or_reason
from samescale.scaling.treatment import DEFAULT_METHOD, PER_COLUMN, after_log
from samescale.study.study import Study


class CoefficientsView:
    def __init__(self, study: Study) -> None:
        self.study, self.dataset = study, study.dataset(for_model=True)
        self.target, method = self.dataset.require_target(), study.scaler("equation")
        self.names, self.quantities = analysis.models_for(self.target), [c.name for c in self.dataset.quantities]
        self.scaling = study.scaling(method)
        if logged := study.some_of("coefficients.logged", self.quantities, []):
            self.scaling = self.dataset.with_logs(self.scaling, logged)
        self.tuned = Model(study.one_of("coefficients.model", self.names, self.names[0]))
        if self.target.levels:
            usual = default_positive(self.target)
            self.tuned = replace(self.tuned, positive=study.one_of("coefficients.class", self.target.levels, usual))
        else:
            shared = DEFAULT_METHOD if method == PER_COLUMN else method
            scaler = shared if study.get("coefficients.target_scaled", False) else "none"
            self.tuned = replace(self.tuned, target_scaler=after_log(study.get("coefficients.target_log", ""), scaler))
        self.columns = [column.name for column in self.dataset.features]
        column = study.one_of("coefficients.focus", ["", *self.columns], "")
        self.stepped = column in self.quantities and self.scaling.treatment(column).linear
        self.step_setting = f"coefficients.step.{column}"
        self.focus = Focus(column, study.get(self.step_setting, None) if self.stepped else None)
        # A penalty means something only for one model, target and scaler.
        self.penalty_setting = ".".join(
            ["coefficients.penalty", self.tuned.name, self.target.name, self.tuned.target_scaler, method]
        )

    def model(self) -> Model:
        if self.tuned.name not in PENALISED or not self.study.get("coefficients.override", False):
            return self.tuned
        return replace(self.tuned, penalty=self.study.get(self.penalty_setting, self.tuned_penalty()))

    def model_in_use(self) -> str:
        try:
            return self.result().model
        except InputError:  # the page says why, once it has drawn the controls that could mend it
            return self.tuned.name

    def tuned_penalty(self) -> float:
        return rounded(self.study.run(analysis.explain, self.dataset, self.tuned, self.scaling).penalty or 1.0)

    def usual_step(self) -> float:
        return usual_step(self.dataset.feature(self.focus.column).summary)

    def result(self) -> FittedEquation:
        return self.study.run(analysis.explain, self.dataset, self.model(), self.scaling)

    def checked(self) -> HeldOut | Note:
        return self.study.run(held_out_or_reason, self.dataset, self.model(), self.scaling, self.result())

    def in_real_units(self) -> Section:
        parts = self.dataset, self.result(), self.scaling, self.model(), self.checked(), self.focus
        return self.study.run(sections.in_real_units, *parts)

    def equation(self) -> Section:
        return self.study.run(equation, self.dataset, self.result(), self.checked())
