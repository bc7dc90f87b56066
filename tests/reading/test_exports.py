"""Synthetic files in the published layouts of survey tools, banks, statistics offices and instruments."""

import pytest

import samescale as ss

LEVELS = [12.5, 7.25, 31.75, 18.5, 5.25, 24.5]
COUNTS = [4120, 9075, 1533, 2768, 6640, 3391]
PLACES = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Larch"]
DOUBTS = {"other-tables", "short-rows", "title-lines"}  # which a user may fairly be asked about these files


def rows(template, decimal="."):
    values = enumerate(zip(LEVELS, COUNTS, PLACES, strict=True), 1)
    return "".join(
        template.format(n=n, level=str(level).replace(".", decimal), count=count, place=place) + "\n"
        for n, (level, count, place) in values
    )


EXPORTS = {
    "Campbell logger": (
        '"TOA5","Hill","CR300","771","CR300.Std.10","CPU:met.CR300","5120","Hourly"\n'
        '"TIMESTAMP","RECORD","Air_Avg","Solar_Tot"\n"TS","RN","Deg C","kJ/m^2"\n"","","Avg","Tot"\n'
        + rows('"2025-03-14 0{n}:00:00",{n},{level},{count}'),
        "Air_Avg",
    ),
    "HOBO logger": (
        '"Plot Title: Cellar"\n"#","Date Time, GMT+01:00","Temp, °C (LGR S/N: 205)","Intensity, Lux","Stopped"\n'
        + rows("{n},03/14/25 0{n}:00:00 PM,{level},{count},")
        + "7,03/14/25 06:12:40 PM,,,Logged\n",
        "Temp, °C (LGR S/N: 205)",
    ),
    "LabVIEW": (
        "LabVIEW Measurement\t\nWriter_Version\t2\nReader_Version\t2\nSeparator\tTab\nDecimal_Separator\t,\n"
        "Multi_Headings\tNo\nX_Columns\tOne\nDate\t2025/03/14\nTime\t09:30:00,125\n***End_of_Header***\t\n\t\n"
        "Channels\t2\t\t\nSamples\t6\t6\t\nDate\t2025/03/14\t2025/03/14\t\nX_Dimension\tTime\tTime\t\n"
        "X0\t0,0E+0\t0,0E+0\t\nDelta_X\t0,1\t0,1\t\n***End_of_Header***\t\t\t\nX_Value\tForce\tSpeed\tComment\n"
        + rows("0,{n}\t{level}\t{count}", ","),
        "Force",
    ),
    "PVGIS": (
        "Latitude (decimal degrees):\t48.100\nLongitude (decimal degrees):\t11.500\nElevation (m):\t520\n"
        "Radiation database:\tPVGIS-SARAH3\n\n\nSlope: 30 deg. \nAzimuth: 0 deg. \ntime,P,T2m\n"
        + rows("20230614:0{n}10,{count},{level}")
        + "\nP: PV system power (W)\nT2m: 2-m air temperature (degree Celsius)\n\n\nPVGIS (c) 2001-2025\n",
        "T2m",
    ),
    "SurveyMonkey": (
        "Respondent ID,Collector ID,Start Date,Your town?,How much do you spend on,\n,,,Response,Lunch,Rent\n"
        + rows("1180000{n},4455,2025-03-1{n} 09:30:00,{place},{level},{count}"),
        "Lunch",
    ),
    "ING statement": (
        "Umsatzanzeige;Datei erstellt am: 20.03.2025 08:00\n\nIBAN;DE00 0000 0000\nKontoname;Girokonto\nBank;ING\n"
        "Zeitraum;01.03.2025 - 20.03.2025\nSaldo;3.412,77;EUR\n\nSortierung;Datum absteigend\n\n"
        "Gebuchte Umsätze, ohne vorgemerkte.\n\nBuchung;Empfänger;Saldo;Währung;Betrag;Währung\n"
        + rows("1{n}.03.2025;{place};{count},00;EUR;{level};EUR", ","),
        "Betrag",
    ),
    "Interactive Brokers statement": (
        "Statement,Header,Field Name,Field Value\nStatement,Data,Title,Activity Statement\n"
        'Statement,Data,Period,"March 1, 2025 - March 31, 2025"\n'
        "Trades,Header,DataDiscriminator,Symbol,Date/Time,T. Price,Proceeds\n"
        + rows('Trades,Data,Order,{place},"2025-03-1{n}, 10:30:00",{level},{count}')
        + f"Trades,Total,,,,,{sum(COUNTS)}\n"
        "Dividends,Header,Currency,Date,Amount\nDividends,Data,USD,2025-03-20,4.4\n",
        "T. Price",
    ),
    "GENESIS table": (
        "GENESIS-Tabelle: 00000-0001\nHaushalte: Kreise, Stichtag;;;\n;;Stichtag;Stichtag\n;;31.12.2024;31.12.2024\n"
        ";;Quote;Haushalte\n" + rows("0100{n};{place};{level};{count}", ",") + "__________\n© Statistisches Amt, 2025\n"
        "Stand: 14.03.2025 / 09:30:00\n",
        "Quote",
    ),
    "US Census table": (
        '"GEO_ID","NAME","S01_001E","S01_002E",\n"Geography","Area Name","Estimate!!Rate","Estimate!!Total",\n'
        + rows('"0500000US0100{n}","{place} County, Synthetic","{level}","{count}",'),
        "S01_001E",
    ),
    "CDC WONDER": (
        '"Notes"\t"County"\t"County Code"\tDeaths\tCrude Rate\n'
        + rows('\t"{place}"\t"0100{n}"\t{count}\t{level}')
        + f'"Total"\t\t\t{sum(COUNTS)}\t16.2\n"---"\n"Dataset: Synthetic, 2020-2024"\n"Query Parameters:"\n'
        '"Group By: County"\n"Show Totals: True"\n"---"\nCaveats:\n"1. Rates are per 100,000."\n',
        "Crude Rate",
    ),
}


@pytest.mark.parametrize(("text", "column"), EXPORTS.values(), ids=EXPORTS)
def test_an_export_is_read(text, column):
    table = ss.read_table(text.encode())
    assert table.frame[column].dropna().tolist() == LEVELS
    assert any(values.dropna().tolist() == COUNTS for _, values in table.frame.items())
    assert len(table.frame) == len(LEVELS) + text.count("Logged")
    assert {note.code for note in table.notes if note.severity != "info"} <= DOUBTS
