"""Read a workbook's stored values, or edit it as a user would and leave none."""

import io
import re
import subprocess
import zipfile
from xml.sax.saxutils import escape

import pandas as pd
from xlsxwriter.utility import xl_rowcol_to_cell


def stored(book, sheet="Scaled", **options):
    return pd.read_excel(io.BytesIO(book), sheet, engine="calamine", **options)


def edited(book, change):
    """`change` takes a part's name and its text."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(book)) as old, zipfile.ZipFile(file, "w") as new:
        for part in old.namelist():
            new.writestr(part, change(part, old.read(part).decode()))
    return file.getvalue()


def without_results(book):
    """LibreOffice shows a stored result, and calculates only where there is none."""
    return edited(book, lambda part, text: re.sub(r'(?: t="\w+")?(><f>[^<]*</f>)<v>[^<]*</v>', r"\1", text))


class Percent(float):
    """A number in a cell that shows it as a percentage."""


def pasted(book, rows, first_line=1):
    """With these rows in place of all that was on the first sheet."""

    def cell(row, column, value):
        place = xl_rowcol_to_cell(row, column)
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{escape(value)}</t></is></c>'
        return f'<c r="{place}" s="{int(isinstance(value, Percent))}"><v>{value}</v></c>'

    def line(row, values):
        cells = "".join(cell(row, column, value) for column, value in enumerate(values) if not pd.isna(value))
        return f'<row r="{row + 1}">{cells}</row>'

    def change(part, text):
        if part.endswith("styles.xml"):  # the second style is the headings', which have no use for a number format
            return re.sub(r'(<cellXfs[^>]*><xf [^>]*/><xf numFmtId=)"0"', r'\1"9" applyNumberFormat="1"', text)
        lines = "".join(line(row, values) for row, values in enumerate(rows, first_line - 1))
        new = f"<sheetData>{lines}</sheetData>"
        return re.sub(r"(?s)<sheetData>.*</sheetData>", lambda _: new, text) if part.endswith("sheet1.xml") else text

    return edited(book, change)


def recalculated(folder, books, sheet="Scaled", errors=False):
    """By LibreOffice. With no `sheet`, every one. An error is blank unless `errors` are asked for."""
    for name, data in books.items():
        (folder / f"{name}.xlsx").write_bytes(without_results(data))
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "out"]
    subprocess.run([*command, *(f"{name}.xlsx" for name in books)], cwd=folder, check=True)
    found = {name: (folder / "out" / f"{name}.xlsx").read_bytes() for name in books}
    if errors:
        as_text = ' t="str">\\1<v>#VALUE!</v>'
        error = r' t="e">(<f[^>]*>[^<]*</f>)<v>[^<]*</v>'
        found = {name: edited(book, lambda _, text: re.sub(error, as_text, text)) for name, book in found.items()}
    return {name: stored(book, sheet) for name, book in found.items()}
