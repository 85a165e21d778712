"""A small zine with a year of play and two issues, in which people write things that mustn't reach the web."""

from selectolax.lexbor import LexborHTMLParser

MARKUP = "<script>alert(1)</script> <img src=x onerror=alert(2)> &amp; ]]>"
SITE = '[site]\ndirectory = "site"\nurl = "https://example.org/zine"\n'
NAMES = {"FRANCE": "Ann <b>Bold</b> & Co", "GERMANY": "Ben", "ENGLAND": "Cleo", "ITALY": "Dev", "RUSSIA": "Eva"}


def publish_a_year(judge):
    judge.gm.send(f"HOUSE RULES\nBe kind. Complaints to gm@example.org. {MARKUP}\nEND")
    game = judge.game()
    for power, name in NAMES.items():
        game[power].send(f"SET NAME {name}")
    key = game["FRANCE"].last()["Reply-To"]
    game["FRANCE"].send(f"PRESS\nWrite to ann.private@example.com or {key}\n{MARKUP}\n{'W' * 150}\nENDPRESS")
    game["FRANCE"].send("PRESS TO Germany\nA whisper for Germany alone.\nENDPRESS")
    game.run(
        FRANCE="A Par-Bur\nA Mar-Spa\nF Bre-Mid",
        GERMANY="A Mun-Bur\nF Kie-Den\nA Ber-Kie",
        RUSSIA="F Sev-Bla\nA War-Gal",
        TURKEY="F Ank-Bla\nA Con-Bul",
    )
    judge.gm.send(f"EDITORIAL\nWelcome to the first issue.\n\n{MARKUP}\nEND\nPUBLISH")
    game.run(
        FRANCE="F Mid-Por\nBUILD F Bre, A Mar", GERMANY="A Kie-Hol\nBUILD A Ber, F Kie", TURKEY="A Bul H\nBUILD A Con"
    )
    judge.gm.send("CREATE ring mordor")
    judge.person("fay@example.net", "Fay").send("JOIN ring")
    judge.gm.send("ARTICLE: On openings\nHold nothing back in the first spring.\nEND\nPUBLISH")
    game["FRANCE"].send("PRESS\nNot printed yet.\nENDPRESS\nA Par-Pic")
    return game


def page(site, path):
    return LexborHTMLParser((site / path).read_text("utf-8"))


def words(site, path):
    return " ".join(page(site, path).css_first("main").text(separator=" ").split())


def files(site):
    return {file.relative_to(site).as_posix(): file for file in sorted(site.rglob("*")) if file.is_file()}


def all_text(site):
    return "\n".join(file.read_text("utf-8") for file in files(site).values() if file.suffix not in (".png", ".pdf"))
