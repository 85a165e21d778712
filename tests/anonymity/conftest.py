import hashlib
from functools import partial

import pytest


@pytest.fixture(autouse=True)
def small_maps(monkeypatch):
    """A game opens with 50 notices, each with a map. A digest of all that the map is drawn from compares as well."""

    def digest(variant, *shown):
        return hashlib.sha256(repr((variant.id, shown)).encode()).digest()

    monkeypatch.setattr("mailgm.reports.maps.draw_png", digest)
    monkeypatch.setattr("mailgm.reports.maps.draw_orders_png", digest)


@pytest.fixture
def open_judge(open_judge):
    """Receipts have their maps here, so that every comparison of two mails covers them."""
    return partial(open_judge, judge="receipt_maps = true")
