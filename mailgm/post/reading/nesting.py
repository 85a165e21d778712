"""Checking HTML before it is parsed, since the parser's time grows with the square of the nesting.

The check follows the HTML standard's rules for which elements are open, closely enough that nesting can't be hidden.
"""

import re

from mailgm.post.reading.passages import Unreadable

_MOST_TAGS = 200_000
_MOST_BRACKETS = re.compile(rf"(?:[^<]*+<){{{2 * _MOST_TAGS}}}+")  # A stray one is slow to parse too.
_MOST_ATTRIBUTES = 200
_MARKUP = re.compile(
    r"<!--(?:-?>|.*?(?:--!?>|\Z))|<[!?][^>]*+"
    r"""|<(/?)([a-z][^\s/>]*+)((?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))*+)""",
    re.I | re.S | re.A,
)
_ATTRIBUTE = re.compile(r"""[^\s/=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|\S*+))?""")
_VOID = re.compile(r"area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr|html|head|body")
_FORMATTING = {"a", "b", "big", "code", "em", "font", "i", "s", "small", "strike", "strong", "tt", "u"}
_INLINE = {*_FORMATTING, "span", "o:p"}
# For each start tag, the open elements that it ends without their end tags.
_ENDS_UNCLOSED = {
    "p": {"p"},
    "div": {"p"},
    "li": {"li", "p"},
    "dt": {"dt", "dd", "p"},
    "dd": {"dt", "dd", "p"},
    "td": {"td", "th", "p"},
    "th": {"td", "th", "p"},
    "tr": {"tr", "td", "th", "p"},
    "option": {"option"},
}
_BLOCK = re.compile(r"div|p|blockquote|center|pre|[uod]l|li|d[dt]|h[1-6]|section|article")
_TABLE = {"table", "tbody", "thead", "tfoot", "tr", "td", "th"}
_SCOPE_BOUNDARIES = {"table", "td", "th", "caption", "object", "applet", "marquee", "template", "select"}


def too_deep(limit: int) -> Unreadable:
    """Make the refusal of a letter that is past `html_depth`."""
    return Unreadable(f"Your letter's HTML is nested past the limit of {limit} levels. Please send it as plain text.")


def safe_length(html: str, limit: int) -> int:
    """Find how much of the HTML can be parsed in good time. Raises `Unreadable` if it is nested too deep."""
    too_many_brackets = _MOST_BRACKETS.match(html)
    if too_many_brackets:
        html = html[: too_many_brackets.end() - 1]
    open_elements: list[str] = []
    for number, tag in enumerate(_MARKUP.finditer(html)):
        slash, name, attributes = tag.groups(default="")
        if number >= _MOST_TAGS or _has_too_many(attributes):
            return tag.start()
        name = name.lower()
        if slash:
            _close(open_elements, name)
        elif name and not _VOID.fullmatch(name):
            _open(open_elements, name)
            if len(open_elements) > limit:
                raise too_deep(limit)
    return len(html)


def _has_too_many(attributes: str) -> bool:
    if len(attributes) <= 2 * _MOST_ATTRIBUTES:
        return False  # There is no room for so many, and counting is slow.
    return len(_ATTRIBUTE.findall(attributes)) > _MOST_ATTRIBUTES


def _open(open_elements: list[str], name: str) -> None:
    if name in _ENDS_UNCLOSED:
        for depth in reversed(range(len(open_elements))):
            if open_elements[depth] in _ENDS_UNCLOSED[name]:
                del open_elements[depth:]
            elif open_elements[depth] not in _INLINE:
                break
    open_elements.append(name)


def _close(open_elements: list[str], name: str) -> None:
    for depth in reversed(range(len(open_elements))):
        element = open_elements[depth]
        if element == name:
            if name in _FORMATTING:
                del open_elements[depth]  # The elements inside it stay open.
            else:
                del open_elements[depth:]
            return
        if _blocks_end_tag(element, name):
            return


def _blocks_end_tag(element: str, end_tag: str) -> bool:
    """Say whether the parser ignores this end tag while `element` is still open inside what it would end."""
    if end_tag in _TABLE:
        return element in ("table", "template")
    if end_tag == "li" and element in ("ul", "ol"):
        return True
    if end_tag in _FORMATTING or _BLOCK.fullmatch(end_tag):
        return element in _SCOPE_BOUNDARIES
    return element not in _INLINE
