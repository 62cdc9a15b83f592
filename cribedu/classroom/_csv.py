"""Write tables in which users' text stays text."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from itertools import zip_longest

# Any apostrophes are included so that `unguarded` exactly undoes `_guarded`.
_FORMULA = re.compile("'*[=+@＝＋＠－-]")

# A workbook is written here, and not by a library, so that the site can write one too.
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_FONT = '<sz val="11"/><name val="Calibri"/>'
_STYLES = (  # Plain, text, and bold text.
    f'<fonts count="2"><font>{_FONT}</font><font><b/>{_FONT}</font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
    '<cellXfs count="3"><xf numFmtId="0" fontId="0" xfId="0"/>'
    '<xf numFmtId="49" fontId="0" xfId="0" applyNumberFormat="1"/>'
    '<xf numFmtId="49" fontId="1" xfId="0" applyNumberFormat="1" applyFont="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
)


def _guarded(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def unguarded(text: str) -> str:
    """Remove the apostrophe that kept a name like "=Sam" from becoming a formula."""
    return text.removeprefix("'") if _FORMULA.match(text) else text


def to_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """With a byte-order mark, without which Excel garbles names."""
    text = io.StringIO()
    plain, quoting = csv.writer(text), csv.writer(text, quoting=csv.QUOTE_ALL)
    for row in rows:
        # Where Excel splits on semicolons, an unquoted one could start a formula in a new cell.
        writer = quoting if any(";" in str(cell) for cell in row) else plain
        writer.writerow(map(_guarded, row))
    return text.getvalue().encode("utf-8-sig")


def to_xlsx(sheets: Mapping[str, Sequence[Sequence[object]]]) -> bytes:
    """Every cell but a number is formatted as text, so 3/13 typed in one is not made a date."""
    numbers = range(1, len(sheets) + 1)
    links = {f"worksheets/sheet{n}.xml": "worksheet" for n in numbers} | {"styles.xml": "styles"}
    tabs = "".join(
        f'<sheet name="{name}" sheetId="{n}" r:id="rId{n}"/>' for n, name in enumerate(sheets, 1)
    )
    parts = {
        "[Content_Types].xml": _content_types({"workbook.xml": "sheet.main"} | links),
        "_rels/.rels": _relationships({"xl/workbook.xml": "officeDocument"}),
        "xl/_rels/workbook.xml.rels": _relationships(links),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATIONS}">'
        f"<sheets>{tabs}</sheets></workbook>",
        "xl/styles.xml": f"<styleSheet {_MAIN}>{_STYLES}</styleSheet>",
    } | {f"xl/worksheets/sheet{n}.xml": _sheet(rows) for n, rows in enumerate(sheets.values(), 1)}
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, xml in parts.items():  # With no dates, the same table gives the same bytes.
            text = f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{xml}'
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _content_types(kinds: Mapping[str, str]) -> str:
    ours = "application/vnd.openxmlformats-officedocument.spreadsheetml"
    return (
        f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="xml" ContentType="application/xml"/>'
        + "".join(
            f'<Override PartName="/xl/{p}" ContentType="{ours}.{k}+xml"/>' for p, k in kinds.items()
        )
        + "</Types>"
    )


def _relationships(kinds: Mapping[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="rId{n}" Type="{_RELATIONS}/{kind}" Target="{part}"/>'
        for n, (part, kind) in enumerate(kinds.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _sheet(rows: Sequence[Sequence[object]]) -> str:
    """The first row and column stay in view."""
    columns = "".join(
        f'<col min="{n}" max="{n}" width="{min(max(9, *(len(str(c)) + 2 for c in cells)), 40)}" '
        'customWidth="1" style="1"/>'
        for n, cells in enumerate(zip_longest(*rows, fillvalue=""), 1)
    )
    data = "".join(
        f'<row r="{n}">{"".join(_cell(value, n, at) for at, value in enumerate(row))}</row>'
        for n, row in enumerate(rows, 1)
    )
    frozen = (
        '<pane xSplit="1" ySplit="1" topLeftCell="B2" activePane="bottomRight" state="frozen"/>'
    )
    return (
        f'<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">{frozen}</sheetView>'
        f"</sheetViews><cols>{columns}</cols><sheetData>{data}</sheetData></worksheet>"
    )


def _cell(value: object, row: int, column: int) -> str:
    lap, place = divmod(column, 26)
    start = f'<c r="{chr(64 + lap) if lap else ""}{chr(65 + place)}{row}"'
    if isinstance(value, int):
        return f"{start}><v>{value}</v></c>"
    text = re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", escape(str(value), quote=False))
    style = f's="{2 if row == 1 else 1}"'
    return (
        f'{start} {style} t="inlineStr"><is><t>{text}</t></is></c>'
        if text
        else f"{start} {style}/>"
    )
