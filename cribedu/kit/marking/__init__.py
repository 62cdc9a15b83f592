"""Set worksheets and mark them. Start at `pipeline`, which calls the five steps in order.

    bytes     `files`      opens folders and zips, and sorts tables from hand-ins
    rows      `rows`       turns text or a workbook into rows of cells
    layout    `layouts`    finds which columns hold the answers, with the help of `columns`
    answers   `answers`    reads each question and each answer
    marks     `marks`      marks them, and `hand_ins` does the same for progress logs

`class_list` says who is who, and `report` shows the marks. `papers` deals and prints a worksheet,
and `spreadsheets` writes CSV and workbooks. Those two import none of the readers, so a student's
page stays small.

Where a file could be read in two ways, it is refused and the message names the fix.
"""
