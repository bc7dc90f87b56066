"""What a briefing takes from the Calculator."""

from samescale.display.brief import Brief, brief
from samescale.display.section import Chart, Grid
from samescale.questions.calculator import view
from samescale.study.finding import Finding
from samescale.study.study import Study


def _working(study: Study) -> Brief:
    section = view.chosen_task(study)
    exhibits = [block for block in section.lead if isinstance(block, Chart | Grid)][:1]
    return brief(section, exhibits=exhibits, files="Numbers typed into the Calculator", about_the_table=False)


FINDINGS = (Finding("calculator", "Worked by hand", _working),)
