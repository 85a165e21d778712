import gc
import logging
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings
from sqlalchemy import Engine, event

from mailgm import shipped
from mailgm.variant_library import VariantLibrary
from tests import postgres, stand_in_maps
from tests.correspondence import Postbox

QUICK_VARIANTS = ("standard", "third-age", "militarism")
MEMORY = Path("/dev/shm")

_compilers = {}

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """Keep drawn boards out of the developer's own cache, and scratch files in memory where there is room."""
    if MEMORY.is_dir() and shutil.disk_usage(MEMORY).free > 4e9:
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", str(MEMORY))
    os.environ["XDG_CACHE_HOME"] = str(config.rootpath / ".pytest_cache" / "drawn")
    gc.set_threshold(100_000, 20, 20)
    _load_shipped_variants_once()


def _load_shipped_variants_once():
    """Every judge, subcommand and test module has a library of its own, which would read the same files again."""
    load = VariantLibrary._load
    shared = VariantLibrary()

    def load_shared(library, folder):
        is_as_shipped = library.host_directory is None and folder.parent == shipped.VARIANTS
        return load(shared if is_as_shipped else library, folder)

    VariantLibrary._load = load_shared


@event.listens_for(Engine, "engine_connect")
def _share_compiled_statements(connection):
    """Compile each SQLite statement once in a process. SQLAlchemy would do it again for every judge's engine."""
    if connection.dialect.name != "sqlite":
        return
    dialect, statements = _compilers.setdefault(type(connection.dialect), (connection.dialect, {}))
    connection.dialect = dialect  # It is a part of each statement's key.
    connection.execution_options(compiled_cache=statements)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Leave most turns of a slow loop over the variants to `make test-all`."""
    for item in items:
        if item.get_closest_marker("every_variant") and item.callspec.id not in QUICK_VARIANTS:
            item.add_marker(pytest.mark.trial)


def pytest_collection_finish():
    """Keep the garbage collector from going over every loaded module again and again."""
    gc.freeze()


def pytest_sessionfinish():
    """Spare the process a search of all its caches for garbage on its way out."""
    gc.freeze()


@pytest.fixture(autouse=True)
def _usual_log_level():
    """A subcommand that runs in this process sets the level of the log for good."""
    yield
    logging.getLogger("mailgm").setLevel(logging.NOTSET)


@pytest.fixture(autouse=True, scope="session")
def _stand_in_maps():
    with stand_in_maps.put_in():
        yield


@pytest.fixture
def real_maps():
    """For a test that looks at a map in a mail or on the site."""
    with stand_in_maps.taken_away():
        yield


@pytest.fixture
def open_judge(tmp_path, request):
    """Makes judges, each in a folder of its own. It takes the options of `Postbox`."""
    opened = []
    # A patched judge must not be copied or be a copy, and a copy logs nothing.
    reuse = {"monkeypatch", "caplog"}.isdisjoint(request.fixturenames)

    def open_one(**options):
        opened.append(Postbox(tmp_path / f"judge-{len(opened) + 1}", reuse=reuse, **options))
        return opened[-1]

    yield open_one
    for each in opened:
        each.close()
        postgres.drop(each.services.config.database.url)


@pytest.fixture
def judge(open_judge):
    return open_judge()
