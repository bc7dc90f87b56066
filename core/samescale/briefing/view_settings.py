"""The settings of every page but the Briefing, gathered from the modules that declare them."""

from importlib import import_module
from types import ModuleType
from typing import Any

from samescale.questions import QUESTIONS
from samescale.study.setting import Setting
from samescale.study.validation import Declared


def declared_in(module: ModuleType) -> list[Setting[Any]]:
    """The settings among a module's constants, with those grouped in a tuple or a dictionary."""
    found = []
    for constant in vars(module).values():
        group = (
            constant.values() if isinstance(constant, dict) else constant if isinstance(constant, tuple) else [constant]
        )
        found += [member for member in group if isinstance(member, Setting)]
    return found


_PAGES = (*(f"questions.{name}.settings" for name in QUESTIONS), "recipe.page.settings")
_MODULES = [import_module(f"samescale.{name}") for name in ("study.settings", "study.equation_settings", *_PAGES)]
VIEW_SETTINGS: Declared = list(dict.fromkeys(setting for module in _MODULES for setting in declared_in(module)))
