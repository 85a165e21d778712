"""An issue as HTML that mail programs can show: tables, inline styles, and nothing fetched from anywhere."""

from collections.abc import Callable, Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from mailgm.reports.issue import typesetting
from mailgm.reports.issue.contents import OWN_NUMBERS, chapters
from mailgm.reports.issue.layout import Layout


def body_html(layout: Layout, picture_url: Callable[[str], str], link_pictures: bool = False) -> str:
    """Render the issue as one table, for a page to embed. `picture_url` turns a picture's digest into its address.

    With `link_pictures`, each map is a link to itself, which only a browser can follow.
    """
    template = templates().get_template("body.html")
    return template.render(
        issue=layout,
        chapters=chapters(layout),
        picture_url=picture_url,
        link_pictures=link_pictures,
        own_numbers=OWN_NUMBERS,
    )


def opening_html(layout: Layout, picture_url: Callable[[str], str]) -> str:
    """Render all of a mail but its footer, which closes the document."""
    head = templates().get_template("head.html").render(issue=layout)
    return head + body_html(layout, picture_url)


def footer_html(footer: Sequence[str], leave: str = "") -> str:
    """Render one reader's footer. `leave` is the mailto link that unsubscribes them."""
    return templates().get_template("footer.html").render(paragraphs=footer, leave=leave)


@cache
def templates() -> Environment:
    """Return the issue's templates and filters, on which other mail's are built."""
    environment = Environment(
        loader=PackageLoader("mailgm.reports.issue"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "paragraphs": typesetting.paragraphs,
        "result_groups": typesetting.result_groups,
        "split_label": typesetting.split_label,
        "with_line_breaks": typesetting.with_line_breaks,
    }
    environment.tests["right_to_left"] = typesetting.reads_right_to_left
    environment.tests["columns"] = typesetting.has_columns
    return environment
