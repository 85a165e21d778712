"""The editor's Markdown and pictures, the maps, and the issue as a PDF."""

import email
import email.policy
import io
import random
import re
import zlib

import pytest
from PIL import Image
from selectolax.lexbor import LexborHTMLParser

from mailgm.club import archive
from mailgm.club.outbox import paper
from mailgm.host.forgetting import forget
from mailgm.reports.issue.layout import Article, Layout
from mailgm.reports.issue.paper import as_pdf
from mailgm.store.zine import Contribution, Department
from tests.correspondence import GM, START, Postbox, letter
from tests.zine.readers import html_of, publish, subscriber

MARKDOWN = """# Spring at last
It is **bold**, *slanted* and [linked](https://example.com/a), <b>raw</b> and [bad](javascript:alert(1)).

- one
- two

> Quoted.

| Power | Centres |
|---|---|
| France | 5 |

![Far away](https://example.com/far.png)"""


def picture(colour, file_format="PNG"):
    file = io.BytesIO()
    Image.new("RGB", (300, 200), colour).save(file, file_format)
    return file.getvalue()


def send_with_pictures(judge, text, pictures):
    judge.gm.send("SUBSCRIBERS")
    message = email.message_from_bytes(letter(GM, text, replying_to=judge.gm.last()), policy=email.policy.SMTP)
    for name, content in pictures.items():
        message.add_attachment(content, "image", name.rpartition(".")[2].lower(), filename=name)
    (receipt,) = judge.deliver(message.as_bytes())
    return receipt


@pytest.fixture
def typeset(monkeypatch):
    """Lists the layout of each PDF that is really typeset."""
    layouts = []

    def noting(layout, *rest):
        layouts.append(layout)
        return as_pdf(layout, *rest)

    monkeypatch.setattr(paper, "as_pdf", noting)
    return layouts


def test_editorials_and_articles_take_markdown_and_letters_do_not(judge):
    subscriber(judge).send("LETTER\nIs **this** bold?\nEND")
    copy = f"ARTICLE Stabbed by Turkey BY Edi Birsan\n{MARKDOWN}\nEND\nEDITORIAL BY Sam\n*Hello*\nEND"
    issue = publish(judge, f"{copy}\nANSWER 1\nNo, it isn't.\nEND")[GM]
    page = LexborHTMLParser(html_of(issue))
    assert [node.text() for node in page.css("strong, em")] == ["Hello", "bold", "slanted"]
    assert page.css_first("h3").text() == "Spring at last" and len(page.css("ul li")) == 2
    assert page.css_first("blockquote").text().strip() == "Quoted." and not page.css("img, [href^=javascript]")
    for words in ("Stabbed by Turkey", "by Edi Birsan", "Sam", "<b>raw</b>", "Is **this** bold?", "No, it isn't."):
        assert words in page.body.text() and words in issue.text
    assert issue.text.index("Is **this**") < issue.text.index("The editor replies: No")


def test_copy_that_was_stored_before_markdown_prints_as_it_was(judge):
    with judge.services.transaction(START) as transaction:
        old = {"department": Department.EDITORIAL, "written": START, "accepted": True, "text": "# 1 is *not* big"}
        transaction.session.add(Contribution(author=transaction.person(GM), **old))
    assert "# 1 is *not* big" in html_of(publish(judge)[GM])


def test_each_picture_goes_with_its_piece_and_outlives_a_correction(judge, tmp_path):
    noise = io.BytesIO()
    Image.frombytes("RGB", (400, 400), random.Random(1).randbytes(480_000)).save(noise, "JPEG")
    text = "EDITORIAL\nHello.\nEND\nARTICLE The con\nBefore.\n![The board](My Board.JPEG)\n![Gone](gone.png)\nEND"
    receipt = send_with_pictures(judge, text, {"My Board.JPEG": noise.getvalue(), "cover.png": picture("red")})
    assert "editorial will print in the next issue. It is illustrated with cover.png." in receipt.text
    assert "illustrated with my board.jpeg. No picture is attached for gone.png" in receipt.text
    assert "can't read pictures" not in receipt.text

    issue = publish(judge, "ARTICLE The con\nMended.\n![The board](My Board.JPEG)\nEND")[GM]
    parts = {f"cid:{part['Content-ID'].strip('<>')}": part for part in issue.message.walk() if part["Content-ID"]}
    shown = [parts[node.attributes["src"]].get_content_type() for node in LexborHTMLParser(html_of(issue)).css("img")]
    assert shown == ["image/png", "image/jpeg"] and "[The picture is attached: The board]" in issue.text

    assert not archive.write_site(judge.services, tmp_path / "site", judge.now).faults
    issues = tmp_path / "site" / "issues"
    page = LexborHTMLParser((issues / "1.html").read_text())
    assert [(issues / node.attributes["src"]).is_file() for node in page.css("article img")] == [True, True]
    assert page.css_first('a[href="1.pdf"]') and (issues / "1.pdf").read_bytes().count(b"/Subtype/Image") == 2


def test_a_picture_that_cannot_be_opened_leaves_the_earlier_piece(judge):
    judge.gm.send("EDITORIAL\nThe first.\nEND")
    assert "can't open the picture" in send_with_pictures(judge, "EDITORIAL\nSecond.\nEND", {"a.png": b"no"}).text
    assert "The first." in publish(judge)[GM].text


def test_each_season_of_moves_has_its_map_and_the_units_are_listed_once(judge):
    game = judge.game()
    game.run(FRANCE="A Par-Bur")
    game.run(FRANCE="A Bur-Bel")
    game.run(FRANCE="Build A Par")
    issue = publish(judge)[GM]
    assert re.findall(r"The map is attached: (.*)\]", issue.text) == ["demo, Spring 1901", "demo, Fall 1901"]
    assert len(set(issue.attachments.values())) == 2
    assert issue.text.count("\nUnits\n") == 1 and issue.text.index("Winter 1901  * * *") < issue.text.index("\nUnits\n")


def test_the_pdf_is_typeset_once_and_only_for_those_who_want_it(judge, typeset):
    ann, bob, _ = (subscriber(judge, name) for name in ("Ann", "Bob", "Cy"))
    publish(judge, "EDITORIAL\nThe first.\nEND")
    assert typeset == []
    for reader in (ann, bob):
        assert "PDF" in reader.send("SET FORMAT PDF").text
    issues = publish(judge, f"EDITORIAL\n{MARKDOWN}\nEND")
    assert issues[ann.address].attachments["the-zine-2.pdf"].startswith(b"%PDF")
    assert issues[bob.address].attachments == issues[ann.address].attachments
    assert issues["cy@example.net"].attachments == {} and len(typeset) == 1
    ann.send("ISSUE 1")
    assert list(ann.last("issue").attachments) == ["the-zine-1.pdf"]


@pytest.mark.parametrize(("setting", "width"), [("", 595), ('paper = "Letter"', 612)])
def test_a_proof_comes_with_its_pdf_on_the_chosen_paper(tmp_path, setting, width):
    judge = Postbox(tmp_path, judge=setting)
    judge.gm.send("PROOF")
    pdf = judge.gm.last("notice").attachments["the-zine-1.pdf"]
    judge.close()
    assert int(re.search(rb"/MediaBox ?\[0 0 (\d+)", pdf)[1]) == width


def test_what_people_write_is_never_typst_source():
    code = '#panic("run") $ ] #import "@preview/x:1.0.0" #read("/etc/passwd") \\ \ud800 \0 ' + "x" * 500
    nested = ">" * 40 + " deep\n\n" + "- " * 30 + "item\n\n- \n\n#\n\n||\n|-|\n\n```\n```\n\n" + "*" * 300
    pieces = (Article(code, code, f"{code}\n\n{nested}", is_markdown=True), Article("T", "", "שלום", answer=code))
    layout = Layout(code, 1, 1, "4 January 2027", standbys=code, articles=pieces, letters=pieces)
    assert as_pdf(layout, {}, "a4", code, START).startswith(b"%PDF")


def test_the_sites_pdf_has_no_address_and_is_not_made_again_for_the_next_issue(open_judge, typeset):
    judge = open_judge(more='[site]\ndirectory = "site"\n')
    publish(judge, "EDITORIAL\nAsk rod@example.com.\nEND")
    publish(judge)
    assert [layout.number for layout in typeset] == [1, 2]
    assert typeset[0].editorials[0].text == "Ask [address withheld]."


def test_a_forgotten_name_is_gone_from_the_pdf(judge, typeset):
    ann = subscriber(judge)
    publish(judge, "EDITORIAL\nThanks to\nZoë Quill for the cover.\nEND")
    forget(judge.services, "zoe@example.net", ["Zoë Quill"], judge.now)
    ann.send("SET FORMAT PDF\nISSUE 1")
    assert typeset[0].editorials[0].text == "Thanks to\n[forgotten] for the cover."


def test_a_long_issue_stays_under_gmails_limit_and_loses_nothing(judge):
    for number in range(4):
        judge.gm.send(f"ARTICLE Part {number}\n" + "A *fine* day for a stab.\n\n" * 400 + f"Last of {number}.\nEND")
    issue = publish(judge)[GM]
    html = html_of(issue)
    assert len(issue.message.get_body(("html",)).as_bytes()) < 100_000
    assert "Stop sending me issues" in html and "Last of 0." in html and "no room in this mail for: Part" in html
    assert "Last of 3." in issue.text and b"Last of 3." in issue.attachments["the-zine-1.txt"]


@pytest.mark.trial
def test_a_big_board_gets_a_page_of_its_own_on_its_side(real_maps, judge):
    game = judge.game(variant="youngstown")
    game.run(FRANCE="A Par-Bur")
    judge.gm.send("PROOF")
    (pdf,) = [content for name, content in judge.gm.last("notice").attachments.items() if name.endswith(".pdf")]
    streams = re.findall(rb"FlateDecode.*?stream\n(.*?)\nendstream", pdf, re.DOTALL)
    pages = b"".join(zlib.decompress(stream) for stream in streams)
    # A picture is placed by a matrix. Its second number is how far the picture's width runs up the page.
    (length,) = re.findall(rb" ([\d.]{1,12}) -[\d.]{1,12} [-\d. ]{1,70} cm\s?/x\d+ Do", pages)
    assert float(length) > 650


def test_pictures_that_the_letters_budget_cannot_cover_are_refused_unopened(open_judge):
    judge = open_judge(more="[limits]\nwork_steps = 20000\n")
    file = io.BytesIO()
    Image.new("1", (4000, 4000)).save(file, "PNG")
    receipt = send_with_pictures(judge, "EDITORIAL\nLook.\nEND", {"big.png": file.getvalue()})
    assert "Please send smaller ones" in " ".join(receipt.text.split())
    assert "illustrated with" in send_with_pictures(judge, "EDITORIAL\nLook.\nEND", {"a.png": picture("red")}).text
