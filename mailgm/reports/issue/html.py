"""An issue as HTML that mail programs can show: tables, inline styles, and nothing fetched from anywhere."""

from collections.abc import Callable, Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from mailgm.reports.issue import blocks, typesetting
from mailgm.reports.issue.contents import OWN_NUMBERS, Chapter, chapters
from mailgm.reports.issue.layout import Layout


def body_html(layout: Layout, picture_url: Callable[[str], str], link_pictures: bool = False) -> str:
    """Render the issue as one table, for a page to embed. `picture_url` turns a picture's digest into its address.

    With `link_pictures`, each map is a link to itself, which only a browser can follow.
    """
    return _body(layout, picture_url, chapters(layout), link_pictures=link_pictures)


def opening_html(layout: Layout, picture_url: Callable[[str], str], shown: Sequence[Chapter], note: str = "") -> str:
    """Render all of a mail but its footer, which closes the document. `note` says what isn't among those `shown`."""
    head = templates().get_template("head.html").render(issue=layout)
    return head + _body(layout, picture_url, shown, note)


def _body(
    layout: Layout,
    picture_url: Callable[[str], str],
    shown: Sequence[Chapter],
    note: str = "",
    link_pictures: bool = False,
) -> str:
    template = templates().get_template("body.html")
    return template.render(
        issue=layout,
        chapters=shown,
        note=note,
        picture_url=picture_url,
        link_pictures=link_pictures,
        own_numbers=OWN_NUMBERS,
    )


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
        "blocks": blocks.of_article,
        "paragraphs": typesetting.paragraphs,
        "result_groups": typesetting.result_groups,
        "split_label": typesetting.split_label,
        "with_line_breaks": typesetting.with_line_breaks,
    }
    environment.tests["right_to_left"] = typesetting.reads_right_to_left
    environment.tests["columns"] = typesetting.has_columns
    return environment
