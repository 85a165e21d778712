import json

from mailgm import shipped
from mailgm.language.orders import table


def test_the_kept_table_is_what_lark_makes_of_the_grammar():
    kept = json.loads((shipped.GRAMMAR / "regular.json").read_text())
    assert kept == json.loads(json.dumps(table.compiled(table.REGULAR))), "run: python -m mailgm.language.table"


def test_an_edited_grammar_is_compiled_afresh(tmp_path, monkeypatch):
    for name in (*table.REGULAR, "regular.json"):
        (tmp_path / name).write_text(
            (shipped.GRAMMAR / name).read_text().replace('"hld"', '"tarries"', name != "regular.json")
        )
    monkeypatch.setattr(shipped, "GRAMMAR", tmp_path)
    assert "tarries" in table.table_of(table.REGULAR)["words"]["_HOLD"]
