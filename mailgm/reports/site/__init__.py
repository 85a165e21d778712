"""The static site's pages. Every value is escaped, and cleared of addresses and keys, as a template prints it."""

import hashlib
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from mailgm.reports.issue.typesetting import result_groups
from mailgm.reports.site import typesetting
from mailgm.reports.site.contents import Masthead
from mailgm.reports.site.privacy import fit_to_publish

__all__ = ["design", "render", "stylesheet"]


def render(template: str, path: str, masthead: Masthead, **values: object) -> bytes:
    """Render the page that will be at `path`. Its links are relative, so the site works from any folder or a disk."""
    root = "../" * path.count("/")
    # The judge's address is escaped here, which makes it markup, so that it alone is not struck out.
    judge = escape(masthead.judge)
    page = _templates().get_template(template).render(site=masthead, root=root, judge=judge, **values)
    return page.encode()


def stylesheet() -> bytes:
    """Read the site's one style sheet."""
    return (files(__name__) / "templates" / "style.css").read_bytes()


@cache
def design() -> str:
    """Make a digest of the templates, which tells when pages already written are out of date."""
    templates = sorted((files(__name__) / "templates").iterdir(), key=lambda file: file.name)
    return hashlib.sha256(b"".join(file.read_bytes() for file in templates)).hexdigest()


def _before_printing(value: object) -> object:
    """Clear each text that a template prints. Markup is let through, so whatever makes it must clear it first."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return fit_to_publish(value)
    return value


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        finalize=_before_printing,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "labelled_rows": typesetting.labelled_rows,
        "result_groups": result_groups,
        "sheet": typesetting.sheet,
        "typed": typesetting.typed,
    }
    return environment
