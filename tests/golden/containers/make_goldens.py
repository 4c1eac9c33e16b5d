#!/usr/bin/env python3
"""Makes the compressed files, workbooks and clips here, and the workbook that seeds the fuzzer.

Needs NumPy, openpyxl, and the programs xz, zstd, bzip2 and ffmpeg.
"""

import subprocess
import zipfile
from datetime import datetime, time, timedelta
from pathlib import Path

import numpy as np
import openpyxl

HERE = Path(__file__).parent
KINDS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def run(command: str, given: bytes = b"") -> bytes:
    return subprocess.run(command.split(), input=given, cwd=HERE, check=True, capture_output=True).stdout


def compressed() -> None:
    lines = "".join(f"{n}\n" for n in range(1, 1001)).encode()
    for program, extension in [("xz", "xz"), ("zstd", "zst"), ("bzip2", "bz2")]:
        (HERE / f"count.txt.{extension}").write_bytes(run(f"{program} -c", lines))
    (HERE / "bomb.cu8.zst").write_bytes(run("zstd -c", bytes(300 << 20)))


def by_openpyxl() -> None:
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    hidden = book.create_sheet("Hidden")
    hidden.sheet_state = "hidden"
    hidden.append([7, 8])
    start = datetime(2024, 2, 28, 23, 59, 59, 500000)
    sheets = {
        "Log": [["Logger"], [], ["Date", "State", "Level, left (m)"]]
        + [[start + timedelta(seconds=n / 4), "ok", x] for n, x in enumerate([1.154, 845, -2, 1e-7])],
        "Days": [["Day", "Clock", "x"]] + [[datetime(2024, 3, 1 + n // 2), time(n % 2 * 12), n * n] for n in range(4)],
        "Holes": [["a", "b"], [1, 2], [3], [5, "#N/A"], [None, 8], [9, 10]],
        "Lone": [["x"], [], [1], [], [3], [4]],
        "Formula": [["a", "b"], [1, "=A2*2"], [4, "=A3*2"]],
    }
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(HERE / "openpyxl.xlsx")


def parts(rows: str, before: str = "") -> dict[str, str]:
    """What openpyxl never writes: prefixes, dates from 1904, runs of text, and cells with no place."""
    links = [("styles", "styles"), ("sharedStrings", "/xl/strings"), ("worksheet", "a")]
    return {
        "xl/workbook.xml": f'<workbook xmlns:r="{KINDS}"><workbookPr date1904="true"/>'
        '<sheets><sheet name="A" r:id="i2"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": "<Relationships>"
        + "".join(f'<Relationship Id="i{n}" Type="{KINDS}/{kind}" Target="{to}"/>' for n, (kind, to) in enumerate(links))
        + "</Relationships>",
        "xl/styles": '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="General"/>'
        r'<numFmt numFmtId="165" formatCode="[$-409]yyyy\-mm\-dd\ hh:mm"/>'
        '<numFmt numFmtId="166" formatCode="[Red]&quot;days &quot;0.0"/></numFmts>'
        '<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>'
        '<cellXfs><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="166"/></cellXfs></styleSheet>',
        "xl/strings": "<sst><si><t>when</t></si><si><r><t>R&amp;</t></r><r><t>D</t></r><rPh><t>x</t></rPh></si>"
        "<si><t>2.5</t></si></sst>",
        "xl/a": f'{before}<x:worksheet xmlns:x="x"><x:sheetData>{rows}</x:sheetData></x:worksheet>',
    }


def save(name: str, members: dict[str, str]) -> None:
    with zipfile.ZipFile(HERE / name, "w", zipfile.ZIP_BZIP2 if name == "bomb.xlsx" else zipfile.ZIP_DEFLATED) as file:
        for member, text in members.items():
            file.writestr(member, text)


def by_hand() -> None:
    cells = ['<x:c s="2"><x:f>1+0</x:f><x:v>1</x:v></x:c>', '<x:c t="s"><x:v>2</x:v></x:c>',
             '<x:c t="inlineStr"><x:is><x:t>-3</x:t></x:is></x:c>']
    rows = '<x:row><x:c t="s"><x:v>0</x:v></x:c><x:c t="s"><x:v>1</x:v></x:c></x:row>' + "".join(
        f'<x:row><x:c s="1"><x:v>{43831 + n / 144:.15g}</x:v></x:c>{cell}</x:row>' for n, cell in enumerate(cells))
    save("1904.xlsx", parts(rows))
    (HERE / "../../fuzz/seeds/xlsx/dates").write_text("\f".join(parts(rows).values()))
    save("entity.xlsx", parts("<row><c><v>&e;</v></c></row>", '<!DOCTYPE a [<!ENTITY e SYSTEM "secret">]>'))
    save("bomb.xlsx", parts(" " * (260 << 20)))
    save("wide.xlsx", parts('<row><c r="XFD1"><v>1</v></c></row>' * 2000))


def clips() -> None:
    tones = "ffmpeg -y -f lavfi -i aevalsrc=sin(2*PI*440*t)/2|sin(2*PI*880*t)/2:s=16000:d=0.5"
    video = "-f lavfi -i color=s=16x16:r=4:d=0.5"
    run(f"{tones} -b:a 32k tones.aac")
    run(f"{tones} -b:a 32k tones.webm")
    run(f"{tones} {video} -b:a 32k -c:v mpeg4 -movflags faststart tones.mp4")
    run(f"ffmpeg -y {video} -c:v mpeg4 silent.mkv")
    run("ffmpeg -y -f lavfi -i sine=r=8000:d=0.3 slow.aac")
    samples = np.random.default_rng(1).integers(-32768, 32768, (100, 2)).astype("<i2")
    run("ffmpeg -y -f s16le -ar 22050 -ac 2 -i - -c:a alac lossless.m4a", samples.tobytes())
    np.save(HERE / "lossless.npy", np.ascontiguousarray(samples.T / 32768, "float32"))


compressed()
by_openpyxl()
by_hand()
clips()
