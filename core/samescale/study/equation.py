"""The equation for a study's target, from its settings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from samescale.cached import cached_property
from samescale.display.numbers import rounded
from samescale.equation.choosing import Selection, choose_columns
from samescale.equation.held_out import Trial
from samescale.equation.model import Model
from samescale.equation.rows import with_every_level, with_row_weights
from samescale.equation.shared import SharedEquation
from samescale.preparing.guesses.likely_dependence import clustered_by, time_order_by
from samescale.preparing.leaks.giveaways import plain_giveaways
from samescale.preparing.rows.dependence import Dependence
from samescale.scaling.treatment import DEFAULT_METHOD, PER_COLUMN, after_log
from samescale.study import equation_settings as settings
from samescale.study.setting import Number
from samescale.study.settings import FEATURES
from samescale.study.study import Study


class StudyEquation:
    """`offered` has every column that it may take. `tuned` is the model, with any penalty left to cross-validation."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.rows = study.dataset(for_model=True)
        self.target = self.rows.require_target()
        self.categories = study[settings.CATEGORIES]
        offered = study.run(with_every_level, self.rows, self.categories)
        self.offered = study.run(with_row_weights, offered, study[settings.ROW_WEIGHTS])
        self.scaling = study.scaling(study.scaler("equation"))
        # The advice's log for zeros has no figure per doubling, which an ordinary one has.
        if plainer := {name: "log1p+standard" for name, own in self.scaling.per_column.items() if own == "soft-log"}:
            self.scaling = self.scaling.using({**self.scaling.per_column, **plainer})
        if logged := study[settings.LOGGED_FEATURES]:
            self.scaling = self.offered.with_logs(self.scaling, logged)
        self.dependence = self._dependence()
        key = self.dependence.cluster
        model = Model(study[settings.MODEL], references=self._references(), pools_small_levels=True, key=key)
        if self.target.levels:
            self.tuned = replace(model, positive=study[settings.MODELLED_CLASS])
        else:
            self.tuned = replace(model, target_scaler=self._target_scaler())

    def _references(self) -> dict[str, str]:
        """Unless one was chosen, a flag is compared with its "no", and a category with its commonest level."""
        references = {}
        for name in self.study.columns_with("flag", "category"):
            chosen = self.study[settings.REFERENCE.of(name)]
            if not chosen and self.study.roles()[name] == "flag":
                chosen = self.study.store().get(name, "flag").levels[0]
            is_scaled_as_a_flag = self.study.roles()[name] == "flag" and name in self.rows.plan.features
            if chosen and not is_scaled_as_a_flag:
                references[name] = chosen
        return references

    def _target_scaler(self) -> str:
        """The features' scaler, or the usual one if they each have their own."""
        method = self.study.scaler("equation") if self.study[settings.SCALE_THE_TARGET] else "none"
        return after_log(self.study[settings.TARGET_LOG], DEFAULT_METHOD if method == PER_COLUMN else method)

    def _dependence(self) -> Dependence:
        chosen = self.study[settings.ROWS_ARE]
        if chosen.startswith(settings.BY_CLUSTER):
            return self.study.run(clustered_by, self.rows, chosen.removeprefix(settings.BY_CLUSTER))
        if chosen.startswith(settings.BY_TIME):
            return Dependence(time=self.study.run(time_order_by, self.rows, chosen.removeprefix(settings.BY_TIME)))
        return Dependence()

    @cached_property
    def selection(self) -> Selection:
        giveaways = self.study.run(plain_giveaways, self.rows)
        model = replace(self.tuned, target_scaler="none")
        return self.study.run(choose_columns, self.offered, model, self.study[settings.KEPT], giveaways)

    def _with(self, model: Model) -> SharedEquation:
        return self.study.run(SharedEquation, self.selection, model, self.scaling, self.dependence)

    def penalty_setting(self) -> Number:
        """For this model, target and scaler. It starts on the tuned penalty."""
        member = ".".join([self.tuned.name, self.target.name, self.tuned.target_scaler, self.study.scaler("equation")])
        return settings.PENALTY.of(member).starting_on(rounded(self._with(self.tuned).result.scaled.penalty or 1.0))

    @cached_property
    def shared(self) -> SharedEquation:
        if self.tuned.form.penalised and self.study[settings.OWN_PENALTY]:
            return self._with(replace(self.tuned, penalty=self.study[self.penalty_setting()]))
        return self._with(self.tuned)

    def trial(self, without: Sequence[str] = ()) -> Trial:
        return self.study.run(Trial.of, self.shared, [name for name in without if name in self.selection.competing])

    def with_columns(self, added: Sequence[str] = (), removed: Sequence[str] = ()) -> dict[str, Any]:
        """The settings that bring these in and take those out. A quantity comes or goes on every page."""
        study = self.study
        shared = list(study.plan().features)
        quantities = [name for name in added if study.roles()[name] == "quantity" and name not in shared]
        features = [name for name in (*shared, *quantities) if name not in removed]
        categories = [name for name in dict.fromkeys([*self.categories, *added]) if name not in (*features, *removed)]
        if not features:  # every page needs some
            features, categories = categories, []
        kept = [name for name in dict.fromkeys([*study[settings.KEPT], *added]) if name not in removed]
        chosen = settings.CATEGORIES.set_to(categories) | settings.KEPT.set_to(kept)
        return chosen | (FEATURES.set_to(features) if features != shared else {})
