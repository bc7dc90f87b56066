"""The files that a briefing is written as. Each one's libraries load when it is first asked for."""

from collections.abc import Callable

from samescale.briefing.contents import Briefing


def _html(briefing: Briefing) -> bytes:
    from samescale.briefing.document import to_html

    return to_html(briefing).encode(errors="replace")


def _pptx(briefing: Briefing) -> bytes:
    from samescale.briefing.slides import to_pptx

    return to_pptx(briefing)


WRITERS: dict[str, Callable[[Briefing], bytes]] = {".html": _html, ".pptx": _pptx}
