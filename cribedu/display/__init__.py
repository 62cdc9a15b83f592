"""HTML for cards, counts and tables, shared by notebooks, widgets and worksheets.

Jupyter strips style sheets, SVG and CSS variables from an untrusted notebook. So everything here
is real text with inline styles, in colours that read on both light and dark pages.
This package is internal.
"""

from cribedu.display._results import to_html as to_html
