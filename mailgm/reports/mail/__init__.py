"""The HTML part of any mail of the judge's, made from its plain text."""

from mailgm.reports.mail.html import ButtonLink, InlinePicture, Page, Trimmings, typeset

__all__ = ["ButtonLink", "InlinePicture", "Page", "Trimmings", "typeset"]
