"""Every reason that a rule can give has words."""

import pytest

from mailgm.parts import catalogue
from mailgm.reports.words import MissingWordsError, explain, reasons_without_words
from mailgm.rules.reasons import Illegal
from mailgm.rules.records import record
from mailgm.variant_library import VariantLibrary


@record("test-wordless")
class Wordless(Illegal):
    pass


def test_every_shipped_reason_has_words():
    assert catalogue().parts
    assert reasons_without_words("mailgm") == []


def test_a_reason_without_words_is_an_error():
    assert reasons_without_words(__name__) == [Wordless]
    with pytest.raises(MissingWordsError, match="Wordless"):
        explain(Wordless(), VariantLibrary().by_id("standard"))
