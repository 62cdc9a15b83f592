"""How the library's results are shown, and the cards, tables and charts that the kit builds with.

Jupyter strips style sheets, SVG and CSS variables from an untrusted notebook. So everything here is
real text with inline styles, in colours that can be read on both light and dark pages.
"""
