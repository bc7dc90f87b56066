"""Charts that PowerPoint can edit, drawn from a chart's own table."""

import io
import math
import re
from collections.abc import Iterable
from typing import Any

import pandas as pd
import xlsxwriter
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import (
    XL_AXIS_CROSSES,
    XL_CHART_TYPE,
    XL_LABEL_POSITION,
    XL_LEGEND_POSITION,
    XL_MARKER_STYLE,
    XL_TICK_LABEL_POSITION,
    XL_TICK_MARK,
)
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from samescale.briefing.pictures import INK, MUTED, RULE
from samescale.briefing.slide_text import Box, Paragraph, colour, fill
from samescale.display.numbers import number, round_step, share
from samescale.display.section import OfficeChart
from samescale.display.wording import clean, shortened

_TOO_LONG = 1e12
_MARKERS = (XL_MARKER_STYLE.CIRCLE, XL_MARKER_STYLE.SQUARE, XL_MARKER_STYLE.TRIANGLE, XL_MARKER_STYLE.DIAMOND)


def add_chart(slide: Any, shape: OfficeChart, rows: pd.DataFrame, box: Box) -> Any:
    """Gives the slide's new shape."""
    frame = (_scatter if shape.kind == "points" else _bars)(slide, shape, rows, box)
    frame.chart.has_title = False
    frame.chart.font.size = Pt(14 if len(rows) <= 10 and box.height > 200 else 12)
    frame.chart.font.color.rgb = colour(INK)
    return frame


def _add(slide: Any, kind: XL_CHART_TYPE, box: Box, data: Any, columns: Iterable[tuple[str, Iterable[object]]]) -> Any:
    """python-pptx would write a name such as =1+1 into the chart's workbook as a formula, so the workbook is ours."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Sheet1")
        for reference, values in columns:
            letter, first = re.findall(r"\$([A-Z]+)\$(\d+)", reference)[0]
            for row, value in enumerate(values, int(first)):
                (sheet.write_string if isinstance(value, str) else sheet.write_number)(f"{letter}{row}", value)
    frame = slide.shapes.add_chart(kind, *box.lengths, data)
    frame.chart.part.chart_workbook.update_from_xlsx_blob(file.getvalue())
    return frame


def _axis(axis: Any, title: str, box: Box, *, grid: bool = False) -> None:
    axis.has_major_gridlines = grid
    axis.major_tick_mark = XL_TICK_MARK.NONE
    axis.tick_label_position = XL_TICK_LABEL_POSITION.LOW
    axis.format.line.color.rgb = colour(RULE)
    if grid:
        axis.major_gridlines.format.line.color.rgb = colour("#e9ebf0")
    if title:
        fill(axis.axis_title.text_frame, [Paragraph(shortened(title, int(box.width / 7)), colour=MUTED)], 12)


def _number_format(axis: Any, values: pd.Series) -> None:
    """Thousands are marked only beyond where a year could lie."""
    largest = float(values.abs().max())
    axis.tick_labels.number_format = "0E+0" if largest >= _TOO_LONG else "#,##0" if largest >= 2_500 else "General"


def _bars(slide: Any, shape: OfficeChart, rows: pd.DataFrame, box: Box) -> Any:
    """Lying bars, upright columns or a histogram."""
    lying = shape.kind == "bars"
    if shape.kind == "histogram":
        middles = (rows["start"] + rows["end"]) / 2
        width = float(rows["end"].iloc[0] - rows["start"].iloc[0])
        rows = rows.assign(
            name=[number(round(m / width, 3) * width, 2, beside=10 * width) for m in middles], value=rows["rows"]
        )
    names = [shortened(clean(str(name)), int(box.width / 15)) for name in rows["name"]]
    if "text" in rows and _has_whiskers(rows):  # a label at the bar's end would lie on its whisker
        names = [f"{name}: {clean(text)}" for name, text in zip(names, rows["text"], strict=True)]
    values = rows["value"].astype(float).tolist()
    measure = clean(shape.across if lying else shape.up)
    data: Any = CategoryChartData()  # type: ignore[no-untyped-call]
    data.categories = names
    series = data.add_series(measure, values)
    cells: list[tuple[str, Iterable[object]]] = [
        (data.categories_ref, names),
        (data.series_name_ref(series), [measure]),
        (data.values_ref(series), values),
    ]
    frame = _add(slide, XL_CHART_TYPE.BAR_CLUSTERED if lying else XL_CHART_TYPE.COLUMN_CLUSTERED, box, data, cells)
    chart = frame.chart
    plot = chart.plots[0]
    scale = chart.value_axis
    chart.has_legend = False
    plot.vary_by_categories = False
    plot.gap_width = 4 if shape.kind == "histogram" else 45
    _axis(chart.category_axis, "" if lying else shape.across, box)
    _axis(scale, measure, box, grid=True)
    _number_format(scale, rows["value"])
    if lying:
        chart.category_axis.reverse_order = True
        # With the rows in reading order, the scale would otherwise stand above them.
        scale.tick_label_position = XL_TICK_LABEL_POSITION.NEXT_TO_AXIS
        scale._element.crosses.val = XL_AXIS_CROSSES.MAXIMUM
    if shape.kind == "histogram":
        last = chart.category_axis._element.xpath("c:noMultiLvlLbl")[0]
        last.addprevious(parse_xml(f'<c:tickLblSkip {nsdecls("c")} val="{math.ceil(len(rows) / 6)}"/>'))
    if shape.percent:
        scale.tick_labels.number_format = '[>1]"";0%'
        scale.major_unit = 0.25
        scale.minimum_scale = 0
        scale.maximum_scale = 1.25 if lying else 1.1
    elif _has_whiskers(rows):  # an automatic axis would cut them off
        low, high = min(rows[["value", "low"]].min().min(), 0), max(rows[["value", "high"]].max().max(), 0)
        step = round_step((high - low) / 7)
        scale.minimum_scale = math.floor(low / step) * step
        scale.maximum_scale = math.ceil(high / step) * step
        scale.major_unit = step
    elif "text" in rows and rows["value"].abs().max() >= _TOO_LONG:  # its ticks would read 1E+26, and bars have labels
        scale.tick_label_position = XL_TICK_LABEL_POSITION.NONE
        scale.has_major_gridlines = False
    if not _has_whiskers(rows) and rows["value"].min() >= 0:  # an automatic axis may start anywhere
        scale.minimum_scale = 0
    _paint(plot.series[0], rows, shape)
    return frame


def _has_whiskers(rows: pd.DataFrame) -> bool:
    return "low" in rows and bool(rows["low"].notna().any())


def _paint(series: Any, rows: pd.DataFrame, shape: OfficeChart) -> None:
    """Each bar's colour and label. python-pptx has no error bars, so whiskers are written as XML."""
    series.invert_if_negative = False
    series.format.fill.solid()
    series.format.fill.fore_color.rgb = colour(usual := rows["colour"].mode().iloc[0])
    whiskers = _has_whiskers(rows)
    texts = rows["text"] if "text" in rows else rows["value"].map(share) if shape.percent else None
    for place, own in enumerate(rows["colour"]):
        point = series.points[place]
        if own != usual:
            point.format.fill.solid()
            point.format.fill.fore_color.rgb = colour(own)
            point._ser.dPt_lst[-1].insert(1, parse_xml(f'<c:invertIfNegative {nsdecls("c")} val="0"/>'))
        if texts is not None and not whiskers:
            fill(point.data_label.text_frame, [Paragraph(texts.iloc[place])], 13)
            point.data_label.text_frame.word_wrap = False
            point.data_label.position = XL_LABEL_POSITION.OUTSIDE_END
    if texts is not None and not whiskers:
        series.data_labels.show_value = False
    if whiskers:
        sides = (("plus", rows["high"] - rows["value"]), ("minus", rows["value"] - rows["low"]))
        lengths = "".join(
            f'<c:{side}><c:numLit><c:formatCode>General</c:formatCode><c:ptCount val="{len(rows)}"/>'
            + "".join(f'<c:pt idx="{place}"><c:v>{size!r}</c:v></c:pt>' for place, size in enumerate(sizes.fillna(0)))
            + f"</c:numLit></c:{side}>"
            for side, sizes in sides
        )
        kind = '<c:errBarType val="both"/><c:errValType val="cust"/><c:noEndCap val="1"/>'
        ink = f'<c:spPr><a:ln w="15875"><a:solidFill><a:srgbClr val="{INK[1:]}"/></a:solidFill></a:ln></c:spPr>'
        series._element.cat.addprevious(parse_xml(f"<c:errBars {nsdecls('c', 'a')}>{kind}{lengths}{ink}</c:errBars>"))


def _scatter(slide: Any, shape: OfficeChart, rows: pd.DataFrame, box: Box) -> Any:
    """A series for each segment, with a marker of its own for readers who cannot tell the colours apart."""
    data: Any = XyChartData()  # type: ignore[no-untyped-call]
    groups = [group for _, group in rows.groupby("segment")]
    cells: list[tuple[str, Iterable[object]]] = []
    for group in groups:
        series = data.add_series(name := shortened(clean(group["segment"].iloc[0]), 24))
        for x, y in zip(group["x"], group["y"], strict=True):
            series.add_data_point(x, y)
        cells += [
            (data.series_name_ref(series), [name]),
            (data.x_values_ref(series), group["x"]),
            (data.y_values_ref(series), group["y"]),
        ]
    frame = _add(slide, XL_CHART_TYPE.XY_SCATTER, box, data, cells)
    chart = frame.chart
    chart.has_legend = True
    chart.legend.position = XL_LEGEND_POSITION.BOTTOM
    chart.legend.include_in_layout = False
    for axis, title, values in (
        (chart.category_axis, shape.across, rows["x"]),
        (chart.value_axis, shape.up, rows["y"]),
    ):
        _axis(axis, title, box._replace(width=min(box.width, box.height)))
        _number_format(axis, values)
        if span := float(values.max() - values.min()):
            step = 10.0 ** math.floor(math.log10(span))
            axis.minimum_scale = math.floor(values.min() / step) * step
    for place, (series, group) in enumerate(zip(chart.plots[0].series, groups, strict=True)):
        marker = series.marker
        marker.style = _MARKERS[place % len(_MARKERS)]
        marker.size = 6
        marker.format.fill.solid()
        marker.format.fill.fore_color.rgb = marker.format.line.color.rgb = colour(group["colour"].iloc[0])
    return frame
