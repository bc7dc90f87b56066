"""Every setting, in the order in which they rest on one another."""

from samescale.briefing import settings as briefing_settings
from samescale.briefing.view_settings import VIEW_SETTINGS, declared_in
from samescale.study.validation import Declared

SETTINGS: Declared = list(dict.fromkeys([*VIEW_SETTINGS, *declared_in(briefing_settings)]))
