"""A ledger, or one record of it, as a page that needs nothing else.

The modules here prepare plain values, and `templates/` holds all the markup. A new section is a
field of `document.Page`, a file in `templates/sections/` and a line in `templates/page.html`.
"""

from gitbench.reports.html.document import page

__all__ = ["page"]
