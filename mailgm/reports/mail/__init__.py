"""The HTML part of any mail of the judge's, made from its plain text."""

from mailgm.reports.mail.html import Button, InlinePicture, Page, Trimmings, typeset

__all__ = ["Button", "InlinePicture", "Page", "Trimmings", "typeset"]
