"""Every kind of workbook gives the same data."""

import struct
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import pytest
import xlwt

from hybridlib.data import load
from tests.data.club import CLUB, TITLES, triples

RATINGS = CLUB.assign(user=CLUB["user"].map("Zoé {}".format), rating=CLUB["rating"] - 0.5)
SHEETS = {
    name: [list(table), *table.values.tolist()]
    for name, table in {"Ratings": RATINGS, "Books": TITLES}.items()
}


def xls(path):
    book = xlwt.Workbook()
    for name, rows in SHEETS.items():
        sheet = book.add_sheet(name)
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                sheet.write(row, column, cell)
    book.save(path)


def record(kind, body=b""):
    """A record of a binary workbook: its kind in groups of seven bits, its length and its body."""
    return bytes([*([kind] if kind < 128 else [kind % 128 + 128, kind // 128]), len(body)]) + body


def wide(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def xlsb(path):
    book, links = b"", ""
    with zipfile.ZipFile(path, "w") as zipped:
        for number, (name, rows) in enumerate(SHEETS.items(), 1):
            book += record(156, struct.pack("<II", 0, number) + wide(f"r{number}") + wide(name))
            kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"
            links += f'<Relationship Id="r{number}" Type="{kind}" Target="worksheets/{name}.bin"/>'
            size = struct.pack("<4I", 0, len(rows) - 1, 0, len(rows[0]) - 1)
            sheet = record(129) + record(148, size) + record(145)
            for row, cells in enumerate(rows):
                sheet += record(0, struct.pack("<I13x", row))
                for column, cell in enumerate(cells):
                    is_text = isinstance(cell, str)
                    value = wide(cell) if is_text else struct.pack("<d", cell)
                    sheet += record(6 if is_text else 5, struct.pack("<II", column, 0) + value)
            zipped.writestr(f"xl/worksheets/{name}.bin", sheet + record(146) + record(130))
        zipped.writestr("xl/workbook.bin", book + record(144) + record(132))
        zipped.writestr("xl/_rels/workbook.bin.rels", f"<Relationships>{links}</Relationships>")


def ods(path):
    def cell(value):
        typed = f'office:value-type="float" office:value="{value}"'
        typed = 'office:value-type="string"' if isinstance(value, str) else typed
        return f"<table:table-cell {typed}><text:p>{escape(str(value))}</text:p></table:table-cell>"

    content = ""
    for name, rows in SHEETS.items():
        lines = (f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        content += f'<table:table table:name="{name}">{"".join(lines)}</table:table>'
    with zipfile.ZipFile(path, "w") as zipped:
        zipped.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        zipped.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        zipped.writestr("content.xml", f"<office:spreadsheet>{content}</office:spreadsheet>")


@pytest.mark.parametrize("write", [xls, xlsb, ods])
def test_ratings_and_titles(tmp_path, write):
    write(path := tmp_path / f"club.{write.__name__}")
    data = load(path)
    assert triples(data) == triples(RATINGS)
    assert data.items["title"].to_dict() == dict(TITLES.values.tolist())


def test_a_remark_beside_the_table_costs_no_row(tmp_path):
    RATINGS.to_excel(path := tmp_path / "r.xlsx", index=False)
    book = openpyxl.load_workbook(path)
    book.active["F5"] = "ask Zoé"
    book.save(path)
    assert triples(load(path)) == triples(RATINGS)
