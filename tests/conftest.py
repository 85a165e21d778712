import os

import pytest
from hypothesis import settings

from tests import postgres
from tests.correspondence import Postbox

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """The boards that the tests draw are kept out of the developer's own cache."""
    os.environ["XDG_CACHE_HOME"] = str(config.rootpath / ".pytest_cache" / "drawn")


@pytest.fixture
def open_judge(tmp_path):
    """Makes judges, each in a folder of its own. It takes the options of `Postbox`."""
    opened = []

    def open_one(**options):
        opened.append(Postbox(tmp_path / f"judge-{len(opened) + 1}", **options))
        return opened[-1]

    yield open_one
    for each in opened:
        each.close()
        postgres.drop(each.services.config.database.url)


@pytest.fixture
def judge(open_judge):
    return open_judge()
