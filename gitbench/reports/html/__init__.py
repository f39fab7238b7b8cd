"""A ledger, or one record of it, as a page that needs nothing else."""

from gitbench.reports.html.document import page

__all__ = ["page"]
