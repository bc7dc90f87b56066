"""Untidy files give the same table as their clean twin."""

import pandas as pd
import pytest

import samescale as ss
from tests.assertions import assert_states, codes, note, refused

HEADER, BODY = "name,height,mass\n", "Ann,1.5,60\nBo,1.75,82\nCy,1.6,71\nDi,1.9,95\n"
CLEAN = pd.DataFrame({"name": ["Ann", "Bo", "Cy", "Di"], "height": [1.5, 1.75, 1.6, 1.9], "mass": [60, 82, 71, 95]})
TEXT = HEADER + BODY


def read(text, **overrides):
    return ss.read_table(text.encode(), **overrides)


def each_line(text, template):
    return "".join(template.format(line, number=n - 1 if n else "") + "\n" for n, line in enumerate(text.splitlines()))


TWINS = {
    "clean": (TEXT, None),
    "semicolons": (TEXT.replace(",", ";").replace(".", ","), None),
    "tabs": (TEXT.replace(",", "\t"), None),
    "pipes": (TEXT.replace(",", "|"), None),
    "windows": ("\ufeff" + TEXT.replace("\n", "\r\n"), None),
    "old mac": (TEXT.replace("\n", "\r"), None),
    "sep line": ("sep=;\n" + TEXT.replace(",", ";"), None),
    "padded": (TEXT.replace(",", " , "), None),
    "spaces before quotes": (each_line(TEXT.replace(",", '", "'), '"{}"'), None),
    "whole lines quoted": (each_line(TEXT, '"{}"'), None),
    "padded with commas": (each_line(TEXT.replace(",", ";"), "{},,,"), None),
    "trailing separator": (each_line(TEXT, "{},"), "blank-columns"),
    "trailing separator on rows": (HEADER + each_line(BODY, "{},"), "blank-columns"),
    "trailing separator on header": ("name,height,mass,\n" + BODY, None),
    "trailing separator on one row": (TEXT.replace("82", "82,,"), None),
    "empty first column": (each_line(TEXT, ",{}"), "blank-columns"),
    "saved index": (each_line(TEXT, "{number},{}"), "saved-index"),
    "R row names": (HEADER + "".join(f"{n},{line}\n" for n, line in enumerate(BODY.splitlines(), 1)), "saved-index"),
    "title": ("Staff, by size\nExported 2025-01-31\n\n" + TEXT, "title-lines"),
    "padded title": ("Staff,,\n,,\n" + TEXT, "title-lines"),
    "metadata": ("Source,HR,\nRows,4,\n" + TEXT, "title-lines"),
    "comments": ("# a, b, c\n" + TEXT.replace("Cy", "# late\nCy"), "comment-lines"),
    "units": (HEADER + ",m,kg\n" + BODY, "units-row"),
    "odd units": (HEADER + ",cubit,stone\n" + BODY, "units-row"),
    "group names": ("Who,Size,\n" + TEXT, "title-lines"),
    "repeated header": (TEXT.replace("Cy", HEADER + "Cy"), "repeated-header"),
    "blank rows": (TEXT.replace("Cy", "\n,,\n  \nCy") + "\n,,\n", "blank-rows"),
    "footer": (TEXT + "\nSource: HR\nNot audited, sorry\n", "footer"),
    "padded footer": (TEXT + "* measured without shoes,,\n", "footer"),
    "total": (TEXT + "Total,6.75,308\n", "totals-row"),
    "total and mean": (TEXT + "Total,,308\nAverage,1.69,77\n,,\nPrinted today,,\n", "totals-row"),
    "total first": (HEADER + "All staff,6.75,308\n" + BODY, "totals-row"),
    "subtotals": (TEXT.replace("Cy", "A total,3.25,142\nCy") + "B total,3.5,166\nGrand total,6.75,308\n", "totals-row"),
    "bare total": (TEXT + ",6.75,308\n", "totals-row"),
    "total in Welsh": (TEXT + "Cyfanswm,6.75,308\n", "totals-row"),
    "total in Thai, first": (HEADER + "รวม,6.75,308\n" + BODY, "totals-row"),
    "unlabelled subtotals": (TEXT.replace("Cy", "East,3.25,142\nCy") + "West,3.5,166\n", "totals-row"),
    "pivot table": (
        HEADER + "East,3.25,142\n" + BODY.replace("Cy", "West,3.5,166\nCy") + "Tout,6.75,308\n",
        "totals-row",
    ),
    "groups, then the whole": (TEXT + "Tall,3.65,177\nWorld,6.75,308\n", "aggregate-rows"),
    "an average apart": (TEXT + "\nWorld,1.71,76\n", "aggregate-rows"),
    "sections": (HEADER + "East,,\n" + BODY.replace("Cy", "West,,\nCy"), "section-headings"),
    "a section in capitals": (TEXT.replace("Cy", "WEST COAST,,\nCy"), "section-headings"),
    "a Markdown rule": (each_line(HEADER + "---,:---:,---\n" + BODY, ",{},").replace(",", "|"), "units-row"),
    "numbered columns": (HEADER + "(1),(2),(3)\n" + BODY, "column-descriptions"),
    "lowest and highest": (TEXT + "\nMin,1.5,60\nMax,1.9,95\n", "totals-row"),
    "years under the names": (HEADER + ",2024,2024\n,m,kg\n" + BODY, "years-row"),
    "names over two rows": (",height,mass\nname,(m),(kg)\n" + BODY, "group-names"),
    "header again, for another region": (TEXT.replace("Cy", "West,height,mass\nCy"), "repeated-header"),
    "a new page": (TEXT.replace("Cy", f"\nStaff: page 2\n{HEADER}Cy"), "repeated-header"),
    "footnote column": (each_line(TEXT, "{},").replace("82,", "82,a"), "footnote-columns"),
    "2,000 comments": ("# checked, twice\n" * 2_000 + TEXT.replace(",", ";"), "title-lines"),
    "300 lines of prose": ("These were measured by hand\n" * 300 + TEXT, "title-lines"),
    "200 settings": ("".join(f"Key {n},{'on' if n % 2 else n}\n" for n in range(200)) + TEXT, "title-lines"),
    "a long footer": (TEXT + "\n" + "Heights were rounded,,\n" * 90, "footer"),
    "aligned": (each_line(TEXT, "{}").replace(",", "\t").expandtabs(9), None),
    "single spaces": (TEXT.replace(",", " "), None),
    "doubled tabs": (TEXT.replace(",", "\t").replace("Bo", "Bo\t").replace("1.9", "1.9\t\t"), None),
}


@pytest.mark.parametrize(("text", "code"), TWINS.values(), ids=TWINS)
def test_same_as_the_clean_twin(text, code):
    table = read(text)
    pd.testing.assert_frame_equal(table.frame, CLEAN)
    assert code in codes(table) if code else not table.notes


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_western_encodings(encoding):
    assert ss.read_table("Größe (°C),Ort\n1,Zürich\n2,Genève\n".encode(encoding)).frame.to_dict("list") == {
        "Größe (°C)": [1, 2],
        "Ort": ["Zürich", "Genève"],
    }


def test_another_encoding_is_the_users_choice():
    assert list(ss.read_table("вес,рост\n1,2\n".encode("cp1251"), encoding="cp1251").frame) == ["вес", "рост"]


def test_units_are_kept():
    assert read(HEADER + ",(m),[kg]\n" + BODY).units == {"height": "m", "mass": "kg"}


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("", ["Column 1", "Column 2", "Column 3"]),
        (' name ,"hei\nght",\n', ["name", "hei ght", "Column 3"]),
        ("a,a,a (2)\n", ["a", "a (3)", "a (2)"]),
        ("name,2023,2024\n", ["name", "2023", "2024"]),
        ("name,Jan 2024,Feb 2024\n", ["name", "Jan 2024", "Feb 2024"]),
        ("name,1st try,2nd try\n", ["name", "1st try", "2nd try"]),
        ("name,m,kg\n", ["name", "m", "kg"]),
        ("name,Left,Right\nname,size,size\n", ["name", "Left size", "Right size"]),
    ],
)
def test_names(header, names):
    pd.testing.assert_frame_equal(read(header + BODY).frame, CLEAN.set_axis(names, axis="columns"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x\n1\n2\n3\n6\n", {"x": [1, 2, 3, 6]}),
        ("x\n1,5\n2\n3,25\n", {"x": [1.5, 2, 3.25]}),
        ("1,5;2,5\n3,5;4\n", {"Column 1": [1.5, 3.5], "Column 2": [2.5, 4]}),
        ("tags,n\na;b,1\nc;d,2\n", {"tags": ["a;b", "c;d"], "n": [1, 2]}),
        ('k,n\n"pipe 2\\", \\"long\\"",1\n"tap",2\n', {"k": ['pipe 2", "long"', "tap"], "n": [1, 2]}),
        ('path,n\n"C:\\",1\n"D:\\",2\n', {"path": ["C:\\", "D:\\"], "n": [1, 2]}),
        ("pay\n12 500\n9 000\n1 250 000\n", {"pay": [12_500, 9_000, 1_250_000]}),
        ("a\tb\tc\n1\t\t3\n4\t5\t\n\t8\t9\n2\t2\t2\n", {"a": [1, 4, 0, 2], "b": [0, 5, 8, 2], "c": [3, 0, 9, 2]}),
        ("k,x,y\na,1,2\nb,2,3\nc,3,5\nd,4,1\n", {"k": [*"abcd"], "x": [1, 2, 3, 4], "y": [2, 3, 5, 1]}),
        ("k,n,sig\na,1,\nb,2,\nc,3,***\n", {"k": [*"abc"], "n": [1, 2, 3], "sig": [0, 0, "***"]}),
        (
            "k,x,y\nOat,2,1\nTotal Bran,9,1\nRye,3,2\nNut,4,1\n",
            {"k": ["Oat", "Total Bran", "Rye", "Nut"], "x": [2, 9, 3, 4], "y": [1, 1, 2, 1]},
        ),
        ('note,n\n"one,\ntwo",1\n5" pipe,2\n', {"note": ["one,\ntwo", '5" pipe'], "n": [1, 2]}),
        (
            "firm,n\nBP,9\nShell,12\nTotal,7\nUniper,3\n",
            {"firm": ["BP", "Shell", "Total", "Uniper"], "n": [9, 12, 7, 3]},
        ),
    ],
)
def test_what_only_looks_untidy_is_kept(text, expected):
    assert read(text).frame.astype(object).fillna(0).to_dict("list") == expected


def test_a_sparse_last_row_and_a_bad_first_row_are_data():
    assert read(TEXT + "Ed,,\n").frame["name"].tolist() == ["Ann", "Bo", "Cy", "Di", "Ed"]
    assert read("name,n\nAnn,oops\nBo,1\nCy,2\nDi,3\n").frame["name"].tolist() == ["Ann", "Bo", "Cy", "Di"]


def test_a_total_that_does_not_add_up_is_kept_with_a_warning():
    table = read(TEXT + "Total,1.7,80\n")
    assert (len(table.frame), codes(table)) == (5, {"doubtful-total"})


def test_rows_with_the_wrong_number_of_fields_are_reported_by_line():
    table = read("Title\n" + HEADER + '"A\nnn",1.5,60\nBo,1,75,82\n\nCy,1.6,71\nDi,95\nEd,1.8,bad\nFi,1.7,66\n')
    assert table.frame["name"].tolist() == ["A\nnn", "Cy", "Ed", "Fi"]
    assert {note.code: note.rows for note in table.notes if note.severity == "warning"} == {
        "ragged-rows": (5, 8),
        "unreadable-cells": (9,),
    }
    assert_states(note(table, "ragged-rows"), 5, 8)


def test_overrides():
    assert read(TEXT, header_row=0).frame.shape == (5, 3)
    assert list(read(TEXT, header_row=2).frame) == ["Ann", "1.5", "60"]
    assert read("a:b\n1:2\n", separator=":").frame.to_dict("list") == {"a": [1], "b": [2]}


@pytest.mark.parametrize(
    ("text", "code", "facts"),
    [
        ("", "empty-file", ()),
        ("\n \n", "empty-file", ()),
        (",,\n,,\n", "empty-file", ()),
        (HEADER, "no-rows", ()),
        (HEADER + BODY.replace(".", ","), "header-mismatch", (3, 4)),
        ("a,b\n1,2,5\n2,3,5\n3,4,5\n", "header-mismatch", (2, 3)),
        (TEXT.replace("Bo", '"Bo'), "unclosed-quote", (3,)),
        (TEXT.replace("82", '"82'), "unclosed-quote", (3,)),
        (TEXT + BODY + "a,1,5,7\nb,2,5,7\nc,3,5,7\nd,4,5,7\n", "ragged-rows", (4, 3)),
    ],
)
def test_a_file_that_cannot_be_read_safely_is_refused(text, code, facts):
    with refused(code, *facts):
        read(text)


@pytest.mark.parametrize(
    "first",
    [
        "Al,unknown,unknown",
        "Al,[c],[c]",
        "Al,*,*",
        "Al,7.1,<LOD",
        "Al,1950,2050",
        "All Saints,1.5,60",
        "Al,1,2\n\nZed,absent,absent",
    ],
)
def test_an_odd_first_row_is_still_data(first):
    frame = read(f"{HEADER}{first}\n{BODY * 3}").frame
    assert (list(frame), frame["name"][0], frame["name"].iloc[-12:].tolist()) == (
        list(CLEAN),
        first.partition(",")[0],
        CLEAN["name"].tolist() * 3,
    )


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("n,a,b,c\nAnn,1,2,3\nBo,2,3,4\nCy,4,,1\nDi,3,5,1\n", ["n", "a", "b", "c"], 4),
        ("who,view,score\nA,Good,4\nB,Poor,2\nC,Average,3\n", ["who", "view", "score"], 3),
        ("land,gdp\nChad,12\nPeru,240\nSpain,1400\nWest Bank and Gaza,\nYemen,\n", ["land", "gdp"], 5),
        (
            "Q1,Q2,Q3\nYour age?,Your height?,Your mass?\n{id 1},{id 2},{id 3}\n" + "1,5,3\n4,2,6\n" * 4,
            ["Q1", "Q2", "Q3"],
            8,
        ),
        ("p,x,s\ne,x,s\np,b,y\ne,b,s\n", ["Column 1", "Column 2", "Column 3"], 4),
        ("Area,All ages,0,1,2\nEly,60,10,20,30\nRye,18,5,6,7\nWye,9,2,4,3\n", ["Area", "All ages", "0", "1", "2"], 3),
        ("id,400,410,420\na,0.1,0.2,0.4\nb,0.3,0.1,0.2\n", ["id", "400", "410", "420"], 2),
        ("Job,10%,50%\nCook,18000,24000\nVet,31000,52000\n", ["Job", "10%", "50%"], 2),
        (TEXT + "Total,6.75,308\nMin,1.5,60\nMax,1.9,95\n", list(CLEAN), 4),
        (TEXT + "*,6.75,308\n", list(CLEAN), 4),
        (
            "Title,Prices\nCode,D7\nUnit,%\nNext release,14 August 2024\n"
            + "".join(f"{y},5.2\n" for y in range(1989, 2000)),
            ["Column 1", "Column 2"],
            11,
        ),
    ],
)
def test_headers_and_rows_of_real_exports(text, names, rows):
    frame = read(text).frame
    assert (list(frame), len(frame)) == (names, rows)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("k,n\nEast,30\nWest,12\nApples,10\nPears,20\nFigs,5\nPlums,7\nGrand Total,42\n", "hidden-subtotals"),
        ("Page,Views,Exits\n/a,5,1\n/b,7,2\n/c,9,3\n\nDay,Views\n" + "1,5\n" * 20, "other-tables"),
        (TEXT + BODY + "a,1\nb,2\nc,3\nd,4\n", "short-rows"),
        ("name,height, bare,mass\n" + BODY, "short-rows"),
        (TEXT + "World,1.7,80\n", "doubtful-total"),
        (TEXT.replace("Cy", "World,1.7,80\nCy"), "doubtful-total"),
    ],
)
def test_a_table_that_may_hide_another_gets_a_warning(text, code):
    assert code in {note.code for note in read(text).notes if note.severity == "warning"}


def test_a_units_row_of_dashes_is_no_row_of_data():
    table = ss.read_table(b"name,a,b\n,-,-\nAl,1.5,2\nBo,3.5,4\nCy,5.5,9\n")
    assert table.frame["a"].tolist() == [1.5, 3.5, 5.5] and table.units == {}


def test_a_column_that_doubles_does_not_end_in_a_total():
    text = "run,n,bytes\n" + "".join(f"r{power},{2**power},{2**power * 8}\n" for power in range(14))
    assert len(read(text).frame) == 14


def test_groups_below_ranked_rows_are_set_aside_and_unranked_rows_stay():
    rows = ["rank,land,span", *(f"{n},Land {n},{90 - n}.5" for n in range(1, 21)), ",Isle,71.2", ""]
    table = read("\n".join([*rows, ",Regions,", ",North,84.1", ",South,74.9", "", ",World,79.2"]))
    assert (table.frame["land"].iloc[-1], note(table, "aggregate-rows").rows) == ("Isle", (25, 26, 28))


def test_facts_about_each_series():
    facts = ",Jobs,Pay\nUnit,000,$\nFirst,2024-01-01,2024-01-01\nCount,30,30\nSeries ID,A1X,A2X\n"
    table = read(facts + "".join(f"2024-01-{day:02},{day},{day}.5\n" for day in range(1, 31)))
    assert (list(table.frame), len(table.frame), table.units["Pay"]) == (["Column 1", "Jobs", "Pay"], 30, "$")


def test_years_under_groups_are_part_of_the_names():
    table = read(",Sales,,Cost,\nShop,2023,2024,2023,2024\na,5,6,3,4\nb,7,9,4,4\nc,2,3,1,1\n")
    assert list(table.frame) == ["Shop", "Sales 2023", "Sales 2024", "Cost 2023", "Cost 2024"]


@pytest.mark.parametrize("quote", ["", '"'])
def test_rows_that_stop_early(quote):
    table = read(f"name,height,mass,remark\n{BODY}Ed,1.8,70,{quote}late{quote}\n")
    assert (table.frame["mass"].tolist(), table.frame["remark"].count()) == ([60, 82, 71, 95, 70], 1)
    assert note(table, "short-rows").severity == "info"


def test_aligned_columns_with_gaps_names_units_and_prose():
    table = read(
        "Readings at 3 sites, 12 m up.\n"
        "site         rain    sun\n"
        "               mm  hours\n"
        "---------- ------ ------\n"
        "New Quay     85.0    ---\n"
        "Old Town            12.5*\n"
        "San Remo    100.2    7.0   Provisional\n"
        "Rye           4.0    9.5\n"
    )
    assert table.frame.iloc[:, :3].astype(object).fillna(0).to_dict("list") == {
        "site": ["New Quay", "Old Town", "San Remo", "Rye"],
        "rain": [85, 0, 100.2, 4],
        "sun": [0, 12.5, 7, 9.5],
    }
    assert (table.units["rain"], table.reading.header_row) == ("mm", 2)


def test_a_very_long_cell_is_read():
    assert len(read(TEXT.replace("Bo", "o" * 200_000)).frame["name"][1]) == 200_000


def test_text_that_was_taken_as_western_is_shown():
    assert_states(note(ss.read_table("вес,рост\n1,2\n".encode("cp1251")), "western-encoding"), "âåñ")
    assert_states(note(ss.read_table("Ação,Größe\n1,2\n".encode("cp1252")), "western-encoding"), "Ação", "Größe")
    assert codes(ss.read_table("x,y\nZoë,1\n".encode() + "René,2\n".encode("cp1252"))) == {"doubtful-encoding"}


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("age,score,remark\n31,4,good\n44,5,\n,,too long\n29,3,fine\n", (4, 3)),
        ("firm,pe,debt\nAcme,12,4\nNVIDIA,,\nBolt,9,3\nCore,7,1\n", (4, 3)),
        ("month,sales\nJan,100\nFeb,150\nMar,120\nApr,130\nMay,500\n", (5, 2)),
        ("day,sum\n2025-01-01,2001\n2025-01-02,900\n2025-01-03,401\n2025-01-04,300\n2025-01-05,400\n", (5, 2)),
        ("name,a,b\nAnn,1,2\nBo,1,1\nCy,2,1\nDi,4,4\n", (4, 3)),
        ("kids,remark\n1,a\n1,b\n0,c\n1,d\n1,e\n2,f\n", (6, 2)),
        (TEXT.replace("Di", "Max").replace("1.9,95", "1.7,75") + "Total,6.55,288\n", (4, 3)),
        ("Start time\n2024-01-02 10:15\n2024-01-03 11:15\n2024-01-04 09:15\n", (3, 1)),
        ("Date of birth\n3 March 1990\n14 July 1985\n21 May 2001\n", (3, 1)),
        ("age band\n18 - 24\n25 - 34\n35 - 44\n18 - 24\n", (4, 1)),
        ("name score\nAnn 4\nBo 7\nCy 5\nDi 9\n", (4, 2)),
        ("town     people   pay\nEly      20,112   1,400\nRye       4,773   1,250\nWye       2,282     990\n", (3, 3)),
        ("size\nL\nM\n2XL\nL\n", (4, 1)),
        ("pupil,mark\nAnn,12\nBo,14\nCy,9\nDi,\nEd,absent\nFlo,17\nGus,11\nHal,8\n", (8, 2)),
        ("pupil,mark\nAnn,\nBo,absent\nDi,14\nEd,9\nFlo,17\n", (5, 2)),
        ("#,sum\n" + "".join(f"#{n},{n % 7}.5\n" for n in range(1001, 1031)) + "refund,2\n", (31, 2)),
    ],
)
def test_an_ordinary_table_loses_nothing(text, shape):
    assert read(text).frame.shape == shape


def test_groups_among_their_members_stay_in_doubt_once_the_whole_is_dropped():
    text = "land,people\nAsh,31\nNorth,72\nBirch,41\nWorld,105\nCedar,33\nRich,64\nPoor,41\n"
    assert codes(read(text, drop_rows=[5])) == {"hidden-groups", "rows-dropped"}
