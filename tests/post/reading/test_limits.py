import random

import pytest

from mailgm.limits import Limits
from mailgm.post.reading import Unreadable, read_body, read_bounce, read_heading
from tests.post.reading.letters import HTML, PLAIN, lines, multipart, part, read, vocabulary
from tests.post.reading.test_quotes import INTRODUCTIONS, RECEIPT


def nested(depth):
    raw = part("A Par-Bur")
    for level in range(depth):
        raw = multipart("mixed", raw, boundary=f"b{level}")
    return raw


@pytest.mark.parametrize(
    ("build", "limit"),
    [
        (nested, 20),
        (lambda n: multipart("mixed", part("A Par-Bur", PLAIN, *["X: y"] * (n - 1))), 2000),
        (lambda n: multipart("mixed", *[part("A Par-Bur")] * n), 500),
        (lambda n: part("<div>" * n + "A Par-Bur", HTML), 200),
        (lambda n: part("A Par-Bur\n\n" * n), 2000),
    ],
)
def test_at_and_past_a_limit(build, limit):
    assert lines(read(build(limit)))[0] == "A Par-Bur"
    with pytest.raises(Unreadable, match=f"limit of {limit:,}"):
        read(build(limit + 1))


@pytest.mark.parametrize("line", ["\n", "> x\r\n", "\r", "\u2028"])
def test_blank_and_quoted_lines_have_a_limit_too(line):
    limits = Limits(message_lines=100)
    assert lines(read("A Par-Bur" + line * 100, limits=limits))[0].startswith("A Par-Bur")
    with pytest.raises(Unreadable, match="limit of 100 lines"):
        read(line * 101, limits=limits)


def test_characters_are_counted_outside_press_and_overlong_lines():
    limits = Limits(command_characters=100, line_length=200)
    assert len(lines(read(f"PRESS\n{'x' * 150}\nEND\n{'x' * 201}\nA Par-Bur", limits=limits))) == 3
    with pytest.raises(Unreadable, match="limit of 100 characters"):
        read("A Par-Bur\n" * 12, limits=limits)


def test_nothing_inside_attached_mail_counts_towards_a_limit():
    assert lines(read(multipart("mixed", part("A Par-Bur"), part(nested(30), "message/rfc822")))) == ["A Par-Bur"]


def test_a_flood_of_lines_is_refused_even_in_a_part_that_is_not_read():
    with pytest.raises(Unreadable, match="limit of 500,000 lines"):
        read(part("\n" * 1_000_000, "application/pdf"))


def test_size():
    with pytest.raises(Unreadable, match="100 bytes"):
        read("x" * 101, limits=Limits(message_bytes=100))


@pytest.mark.parametrize("unit", ["<div></span>", "<li><dd>", "<div title='</div>'>", "<b>"])
def test_disguised_nesting(unit):
    with pytest.raises(Unreadable, match="nested"):
        read(unit * 100_000, HTML)


def test_quotations_press_and_unclosed_tags_count_towards_no_limit():
    many = "A Mar-Spa\n" * 3000
    assert lines(read(f"PRESS\n{many}END\n" + "> x\n" * 3000 + f"-----Original Message-----\n{many}")) == ["PRESS"]
    assert len(lines(read("<p>x" * 300 + "<ul>" + "<li>x" * 300 + "</ul><table>" + "<tr><td>x" * 300, HTML))) == 900


def test_endless_press_is_refused():
    with pytest.raises(Unreadable, match="press included"):
        read("PRESS\n" + "x\n" * 1000, limits=Limits(command_lines=10, press_length=100))


def test_fuzz():
    chance = random.Random(3)
    pieces = [*INTRODUCTIONS, *RECEIPT.split("\n"), "PRESS", "END", "-- ", "--", "> ", "| ", "\n", "\n", "\n", " \n"]
    pieces += ["<blockquote>", "<td>", "<table>", "<pre>", "<br>", "</div>", "<!--", "<?x>", "&#xd800;", "&#0;", "--b"]
    pieces += ["=?utf-7?q?+2AA-?=", "=?x?b?A?=", "\0", "\x1b$B", "\r", "(", '"', "=", "Subject: ", "From: ", "\u200b"]
    kinds = [PLAIN, HTML, "text/plain; format=flowed; delsp=yes", "multipart/mixed; boundary=b", "a/b; name*=x''%ff"]
    kinds += [f"text/plain; charset={name}" for name in ("utf-7", "utf-16", "iso-2022-jp", "rot13", "mbcs", "zip")]
    for number in range(2000):
        text = "".join(chance.choice(pieces) + chance.choice(["", "\n"]) for _ in range(chance.randrange(25)))
        encoding = chance.choice(["8bit", "8bit", "base64", "quoted-printable"])
        raw = part(text, chance.choice(kinds), f"Content-Transfer-Encoding: {encoding}")
        raw = bytearray(b"From: a@b.c\nSubject: x\n" + chance.choice([raw, multipart("alternative", raw, raw)]))
        for _ in range(chance.randrange(4)):
            at = chance.randrange(len(raw))
            raw[at : at + 1] = chance.choice([chance.randbytes(2), chance.choice(pieces).encode()])
        heading = read_heading(bytes(raw))
        assert not set(heading.subject + heading.name + (heading.sender or "")) & set("\r\n\0")
        body = read_body(bytes(raw), Limits(), vocabulary(chance.choice([None, RECEIPT])))
        assert not set("".join(lines(body))) & set("\r\n\0")
        assert all(b"\0" not in (passage.line + (passage.block or "")).encode() for passage in body.passages)
        if number % 10 == 0:
            assert all("@" in address for address in read_bounce(bytes(raw)).recipients)


def test_a_line_past_every_limit_is_not_kept_whole():
    body = read("x" * 1000 + "\nA Par-Bur", limits=Limits(line_length=50, press_length=100))
    assert lines(body) == ["x" * 101, "A Par-Bur"]


def test_html_is_cut_short_at_a_flood_of_stray_brackets():
    body = read("A Par-Bur<br>" + "<" * 400_000 + "<br>A Mar-Spa", HTML)
    assert "A Mar-Spa" not in lines(body)
    assert "only the start" in body.notes[0]
