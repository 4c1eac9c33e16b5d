"""The benchmark's rows for compressed files and workbooks."""

import gzip
import random
import zipfile
from pathlib import Path

from jobs_inputs import Maker, table
from jobs_rows import Peer, Row

SCHEMAS = "http://schemas.openxmlformats.org"
LINKS = f"{SCHEMAS}/officeDocument/2006/relationships"


def gzipped(inner: Maker) -> Maker:
    def make(path: Path) -> None:
        inner(path)
        path.write_bytes(gzip.compress(path.read_bytes(), 6))

    return make


def workbook(rows: int) -> Maker:
    """A sheet with a date for each minute, and two columns of noise."""

    def make(path: Path) -> None:
        source, main = random.Random(7), f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'
        cells = "".join(f'<row r="{n}"><c r="A{n}" s="1"><v>{45000 + n / 1440}</v></c>'
                        f'<c r="B{n}"><v>{source.gauss(0, 1)}</v></c><c r="C{n}"><v>{source.gauss(0, 1)}</v></c></row>'
                        for n in range(1, rows + 1))
        parts = {
            "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
            '<Override PartName="/xl/workbook.xml" '
            'ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"/></Types>',
            "xl/workbook.xml": f'<workbook {main} xmlns:r="{LINKS}">'
            '<sheets><sheet name="Log" sheetId="1" r:id="a"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">'
            f'<Relationship Id="a" Type="{LINKS}/worksheet" Target="log.xml"/>'
            f'<Relationship Id="b" Type="{LINKS}/styles" Target="styles.xml"/></Relationships>',
            "xl/styles.xml": f'<styleSheet {main}><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
            "xl/log.xml": f'<worksheet {main}><dimension ref="A1:C{rows}"/><sheetData>{cells}</sheetData></worksheet>',
        }
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
            for name, text in parts.items():
                file.writestr(name, text)

    return make


READ_SHEET = ("import numpy, openpyxl; sheet = openpyxl.load_workbook('in.xlsx', read_only=True).active; "
              "x = numpy.array([row[1:] for row in sheet.values]).T; ")

ROWS = [
    Row("text-gzip", "`cast`, five million rows of CSV in gzip", "fftk cast in.csv.gz -o out.npy",
        {"in.csv.gz": gzipped(table(5_000_000))},
        (Peer("gzip -dc", "gzip -dc in.csv.gz | fftk cast -o out.npy"),), faster_than=("gzip -dc", 1)),
    Row("xlsx", "`cast`, a sheet of 200,000 rows", "fftk cast in.xlsx -o out.npy", {"in.xlsx": workbook(200_000)},
        (Peer("openpyxl", READ_SHEET + "numpy.save('out.npy', x)", "openpyxl"),), faster_than=("openpyxl", 10),
        check=Peer("openpyxl", READ_SHEET + "assert (numpy.load('out.npy') == x).all()", "openpyxl")),
]
