"""What a briefing says of scaling within groups. The other steps are in its appendix."""

from samescale.display.brief import Brief, brief
from samescale.questions.shape.view import ShapeView
from samescale.study.finding import Finding
from samescale.study.study import Study


def _within_groups(study: Study) -> Brief:
    view = ShapeView(study)
    return brief(view.within_groups(view.row_labels()))


FINDINGS = (Finding("within", "A row within its group", _within_groups, personal=True),)
