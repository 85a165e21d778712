"""Finding the shape of plain text: a rules sheet's Markdown and a list's labels."""

from functools import cache

from markdown_it import MarkdownIt
from markupsafe import Markup

from mailgm.reports.site.privacy import fit_to_publish


def sheet(text: str) -> Markup:
    """Render a rules sheet as HTML, without its title, since the page has one."""
    first_line, _, rest = text.lstrip().partition("\n")
    if first_line.startswith("# "):
        text = rest
    return Markup(_markdown().render(fit_to_publish(text)))


def labelled_rows(text: str) -> list[tuple[str, str]]:
    """Split each line into its label and the rest. The label is empty if there is none."""
    rows = []
    for line in text.split("\n"):
        label, colon, rest = line.partition(": ")
        if colon:
            rows.append((label, rest))
        elif line.strip():
            rows.append(("", line))
    return rows


@cache
def _markdown() -> MarkdownIt:
    """Make a parser that knows no HTML, links, pictures or entities, nor emphasis, since an asterisk marks a unit."""
    return MarkdownIt("zero").enable(["heading", "list", "code", "fence", "blockquote", "table", "backticks"])
