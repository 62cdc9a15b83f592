"""Set worksheets and mark them. Start at `pipeline`, which calls the five steps in order.

    bytes     `files`      opens folders and zips, and sorts tables from hand-ins
    rows      `rows`       turns text or a workbook into rows of cells
    layout    `layouts`    finds which columns hold the answers, with the help of `columns`
    answers   `answers`    reads each question and each answer
    marks     `marks`      marks them, and `hand_ins` does the same for progress logs

`class_list` says who is who, and `report` makes all that a teacher reads or saves. `papers` deals
and prints a worksheet. It imports none of the readers, so that a student's page starts quickly.

Where a file could be read in two ways, it is refused and the message names the fix.
"""
