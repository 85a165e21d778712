"""The HTML part of any mail of the judge's, made from its plain text."""

from mailgm.reports.mail.html import Link, Page, Picture, Trimmings, typeset

__all__ = ["Link", "Page", "Picture", "Trimmings", "typeset"]
