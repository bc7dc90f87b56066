"""Every finding that a briefing can hold, gathered from the questions and the recipe."""

from functools import cache
from importlib import import_module

from samescale.briefing import scaler_choice
from samescale.questions import QUESTIONS
from samescale.study.finding import Finding


@cache
def all_findings() -> dict[str, Finding]:
    """By name."""
    packages = [*(f"questions.{name}" for name in QUESTIONS), "recipe.page"]
    findings = [finding for package in packages for finding in import_module(f"samescale.{package}.findings").FINDINGS]
    findings.append(scaler_choice.FINDING)
    return {finding.name: finding for finding in findings}
