"""Finding the shape of plain text: a rules sheet's Markdown and a list's labels."""

from functools import cache

from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from mailgm.reports.issue.typesetting import reads_right_to_left
from mailgm.reports.site.privacy import fit_to_publish


def sheet(text: str) -> Markup:
    """Render a rules sheet as HTML, without its title, since the page has one."""
    first_line, _, rest = text.lstrip().partition("\n")
    if first_line.startswith("# "):
        text = rest
    return Markup(_markdown().render(fit_to_publish(text)))


def typed(text: str) -> Markup:
    """Escape text that keeps its own line ends, and turn round each line that reads from right to left."""
    lines = []
    for line in fit_to_publish(text).split("\n"):
        if reads_right_to_left(line):
            lines.append(Markup('<span dir="rtl">{}</span>').format(line))
        else:
            lines.append(escape(line))
    return Markup("\n").join(lines)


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
