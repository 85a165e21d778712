import base64
import quopri

import pytest

from mailgm.post.reading import Passage
from tests.post.reading.letters import HTML, PLAIN, lines, multipart, part, read

FLOWED = "text/plain; format=flowed"
FULL = "We shall fight on the beaches and in the hills until the very bitter "
ATTACHED = "Content-Disposition: attachment; filename=orders.txt"


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        *[("A Rhûn–Bur", "utf-8", label) for label in ("utf-8", "x-what", "hex")],
        *[("A Rhûn–Bur", "cp1252", label) for label in ("iso-8859-1", "us-ascii")],
        *[("A Rhûn–Bur", codec, "utf-8") for codec in ("utf-16", "utf-8-sig")],
        *[("A Rhûn–Bur", codec, label) for codec, label in (("utf-16-le", "utf-16le"), ("utf-16-be", "utf-16be"))],
        *[("A Par-Bur", codec, "utf-8") for codec in ("utf-16-le", "utf-16-be", "utf-32")],
        ("Привет", "koi8-r", "KOI8-R"),
        ("Привет", "cp1251", "windows-1251"),
        ("こんにちは", "iso-2022-jp", "ISO-2022-JP"),
        ("안녕", "cp949", "ks_c_5601-1987"),
    ],
)
@pytest.mark.parametrize("encoding", ["8bit", "base64", "quoted-printable"])
def test_charsets(text, codec, label, encoding):
    encode = {"8bit": bytes, "base64": base64.encodebytes, "quoted-printable": quopri.encodestring}[encoding]
    data = encode(f"{text}\r\nF Bre H".encode(codec))
    body = read(part(data, f"text/plain; charset={label}", f"Content-Transfer-Encoding: {encoding}"))
    assert (lines(body), body.notes) == ([text, "F Bre H"], ())


@pytest.mark.parametrize(
    ("codec", "label"),
    [
        ("utf-8", "us-ascii"),
        ("utf-8", "latin1"),
        ("cp1252", "utf-8"),
        ("cp1252", "unknown-8bit"),
        ("cp1252", "iso-8859-15"),
        ("cp1252", "iso-8859-2"),
        ("utf-16-le", "utf-8"),
        ("utf-16-be", "utf-8"),
    ],
)
def test_a_wrong_label_draws_a_note_and_spares_the_plain_lines(codec, label):
    body = read(part("A Rhûn–Bur\r\nF Bre H".encode(codec), f"text/plain; charset={label}"))
    assert lines(body)[1:] == ["F Bre H"]
    assert "couldn't be decoded" in body.notes[0]


@pytest.mark.parametrize("content", ["QSBQYXItQnVyCg==\nRiBCcmUgSAo=", "QSBQYXItQnVyCg==\n\nScanned by a gateway."])
def test_base64_with_more_after_its_end_draws_a_note(content):
    body = read(part(content, PLAIN, "Content-Transfer-Encoding: base64"))
    assert lines(body)[0] == "A Par-Bur"
    assert "couldn't be decoded" in body.notes[0]


@pytest.mark.parametrize("slip", [b"Subject: a long\nsubject\n", b"Subject : x\n", b"Subject: x\r\rRESIGN\n"])
def test_a_slip_in_the_header_does_not_end_it(slip):
    assert lines(read(slip + part("<p>A Par-Bur", HTML))) == ["A Par-Bur"]


def test_damage_and_invisible_characters():
    assert "decoded" in read(part(b"A Par\x81Bur")).notes[0]
    assert [each.line for each in read("A\xa0Par\u200b-B\0ur\n\nF Bre H").passages] == ["A Par-Bur", "", "F Bre H"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A Par - \nBur", ["A Par - Bur"]),
        ("A Par-Bur \nA Mar-Spa \nThanks", ["A Par-Bur", "A Mar-Spa", "Thanks"]),
        ("Hello \nSET WAIT", ["Hello", "SET WAIT"]),
        (" From Paris\n> old \n> text \nA Par-Bur", ["From Paris", "A Par-Bur"]),
        (f"{FULL}\nresign", [f"{FULL}resign"]),
        ("Bye \n-- \nAnn", ["Bye"]),
    ],
)
def test_flowed(text, expected):
    assert lines(read(text, FLOWED)) == expected


def test_flowed_press_and_delsp():
    body = read(f"PRESS \n{FULL}\nend\n{FULL}\nENDPRESS \nF Bre H", FLOWED)
    assert body.passages == (Passage("PRESS", f"{FULL}end\n{FULL}"), Passage("F Bre H"))
    assert lines(read("A Par-Bur \ngundy", FLOWED + "; DelSp=Yes")) == ["A Par-Burgundy"]


@pytest.mark.parametrize(
    "html",
    [
        "A Par-Bur<br>F Bre H",
        "<ol><li>A&nbsp;Par&#45;<b>Bur</b><li><p>F\nBre H</ol>",
        "<table><tr><td><p>A</p><td>Par-Bur<tr><th>F Bre</th><td><div>H<br></div></table>",
        "<table><tr><td><div>A Par-Bur</div><div>F Bre H</div></table>",
        "<pre>A Par-Bur\nF Bre H</pre><style>p{}</style><script>x</script><!-- y --><p style='display: none'>RESIGN",
        "A Par-Bur<br><s>A Mar-Spa</s><blockquote style='margin:0 0 0 40px;border:none'>F Bre H</blockquote>",
        "<div class=gmail_quote><blockquote class=gmail_quote>RESIGN</blockquote>A Par-Bur</div>F Bre H",
        "A Par-Bur<div class=yahoo_quoted>RESIGN</div><blockquote type=cite>RESIGN</blockquote>F Bre H",
        "A Par-Bur<br>F Bre H<hr><div id=divRplyFwdMsg>?</div><div>RESIGN</div>",
    ],
)
def test_html(html):
    body = read(html, HTML)
    assert (lines(body), body.notes) == (["A Par-Bur", "F Bre H"], ())


def test_a_bare_blockquote_is_not_lost_silently():
    body = read("Orders:<blockquote>A Par-Bur</blockquote>", HTML)
    assert lines(body) == ["Orders:"]
    assert "indented" in body.notes[0]


def test_html_press():
    html = "<div>PRESS</div><div>&nbsp; a &lt;b&gt;</div><div><br></div><div>c</div><div>END</div>"
    assert read(html, HTML).passages == (Passage("PRESS", "  a <b>\n\nc"),)


@pytest.mark.parametrize("plain", ["A Par-Bur", "", " \n", "Please use an HTML mail reader."])
def test_an_alternative_is_read_once(plain):
    assert lines(read(multipart("alternative", part(plain), part("<p>A Par-Bur", HTML)))) == ["A Par-Bur"]


@pytest.mark.parametrize("kind", [PLAIN, "application/octet-stream"])
@pytest.mark.parametrize("ending", ["-- \nAnn", "-----Original Message-----\nRESIGN"])
def test_orders_in_an_attachment(kind, ending):
    raw = multipart("mixed", part(f"Attached\n{ending}"), part("A Par-Bur", kind, ATTACHED))
    assert lines(read(raw)) == lines(read(raw.replace(b"\n", b"\r\n"))) == ["Attached", "A Par-Bur"]


def test_inline_parts():
    picture = part("x", "image/png", "Content-ID: <1@a>")
    assert lines(read(multipart("mixed", part("A Par-Bur"), picture, part("F Bre H")))) == ["A Par-Bur", "F Bre H"]
    assert lines(read(multipart("mixed", part("Hi\nBegin forwarded message:\nx"), picture, part("RESIGN")))) == ["Hi"]
    rich = multipart("mixed", part("Hi", HTML), part("F Bre H", PLAIN, ATTACHED), boundary="bb")
    assert lines(read(multipart("alternative", part("Hi"), rich))) == ["Hi", "F Bre H"]


def test_a_forwards_attachment_is_not_obeyed():
    raw = multipart("mixed", part("Hi\nBegin forwarded message:\nx"), part("RESIGN", PLAIN, ATTACHED))
    body = read(b"Subject: Fwd: plans\n" + raw)
    assert lines(body) == ["Hi"]
    assert body.notes


@pytest.mark.parametrize(("kind", "word"), [("message/rfc822", "forwarded"), ("application/pdf", "PDF")])
def test_unread_attachments_are_noted(kind, word):
    body = read(multipart("mixed", part("Hi"), part(part("RESIGN"), kind)))
    assert lines(body) == ["Hi"]
    assert word in body.notes[0]


def test_windows_dashes_under_a_latin_1_label():
    assert lines(read(part("A Par—Bur…".encode("cp1252"), "text/plain; charset=iso-8859-1"))) == ["A Par—Bur…"]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("<bold>A Par-Bur</bold>\n\n<color><param>red</param>F Bre H</color>", "text/enriched"),
        ("<html><body><div>A Par-Bur</div>F Bre H", PLAIN),
        ("A Par-Bur\nF Bre H", "text/x-log; name=orders.log"),
        ("A Par-Bur\nF Bre H", "application/octet-stream; name=orders"),
    ],
)
def test_text_under_other_types(text, kind):
    assert lines(read(text, kind)) == ["A Par-Bur", "F Bre H"]


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\nRESIGN", b"%PDF-1.4\nRESIGN"])
def test_an_untyped_file_that_is_not_text(content):
    body = read(part(content, "application/octet-stream; name=orders"))
    assert (lines(body), len(body.notes)) == ([], 1)
