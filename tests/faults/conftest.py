import os
from contextlib import ExitStack

import pytest

from tests import postgres
from tests.faults.trial import Trial


@pytest.fixture(scope="session")
def postgresql_url():
    with ExitStack() as stack:
        yield os.environ.get(postgres.VARIABLE) or stack.enter_context(postgres.server())


@pytest.fixture
def on_postgresql(postgresql_url, monkeypatch):
    monkeypatch.setenv(postgres.VARIABLE, postgresql_url)


@pytest.fixture
def on_sqlite(monkeypatch):
    monkeypatch.delenv(postgres.VARIABLE, raising=False)


@pytest.fixture(params=["sqlite", "postgresql"])
def on_either(request):
    request.getfixturevalue(f"on_{request.param}")


@pytest.fixture
def open_trial(open_judge):
    with ExitStack() as stack:
        # The trials' own players try again at once, so there is no queued mail to wait for.
        yield lambda games=1, **options: Trial(stack, open_judge(judge="redelivery_minutes = 0", **options), games)
