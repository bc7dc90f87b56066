"""What the leak audit is set to. The Leakage page's leaky settings stay on that page."""

from collections.abc import Callable

from samescale.display.section import Section
from samescale.preparing.plan import SplitKind
from samescale.questions.leakage import audit, audit_section, shortcuts
from samescale.questions.leakage.audit import Audit
from samescale.study.study import Study


class AuditView:
    def __init__(self, study: Study) -> None:
        self.study, self.dataset = study, study.dataset_for_leaks()
        self.dataset.require_target()
        self.options: dict[SplitKind, list[str]] = {}
        self.columns: dict[SplitKind, str] = {}
        self._choose("time", study.run(shortcuts.likeliest_date, self.dataset) or "")
        self._choose("group", study.run(shortcuts.likeliest_groups, self.dataset) or "")
        self.setup = shortcuts.AuditSetup(
            study.scaling(study.scaler("leakage")),
            study.get("leakage.model", "knn"),
            date=self.columns["time"] or None,
            groups=self.columns["group"] or None,
        )

    def _choose(self, kind: SplitKind, usual: str) -> None:
        self.options[kind] = [*[""] * (not usual), *self.study.split_columns(kind)] or [usual]
        self.columns[kind] = self.study.one_of(f"audit.{kind}", self.options[kind], usual)

    def result(self, progress: Callable[[float], object] = lambda done: None) -> Audit:
        return audit.audit(self.dataset, self.setup, run=self.study.run, progress=progress)

    def section(self, result: Audit) -> Section:
        return audit_section.section(self.dataset, result, self.setup)
