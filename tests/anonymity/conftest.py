from functools import partial

import pytest


@pytest.fixture
def open_judge(open_judge):
    """Receipts have their maps here, so that every comparison of two mails covers them."""
    return partial(open_judge, judge="receipt_maps = true")
