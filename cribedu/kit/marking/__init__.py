"""Everything that reads a teacher's file, in three steps.

`sources` turns bytes into grids, `layouts` finds which of a few layouts a grid has, and `cells`
reads what is in it. Where two readings are possible, a file is refused and the fix is named.
`batch` takes a whole folder or zip through them, and its logs through `hand_ins`.
"""
