import pytest
from django.test import override_settings

from tests.access.crawl import crawl
from tests.access.routes import all_routes
from tests.access.text import mark_all_text
from tests.access.world import World, undone


@pytest.fixture(scope="package")
def _world(django_db_setup, django_db_blocker, tmp_path_factory):
    """Built once, in a transaction, so no test in this folder may use `transactional_db`."""
    folder = tmp_path_factory.mktemp("world")
    with django_db_blocker.unblock(), override_settings(DATA_DIR=folder), undone():
        yield World()


@pytest.fixture
def world(_world, db):
    return _world


@pytest.fixture(scope="package")
def routes():
    return list(all_routes())


@pytest.fixture(scope="package")
def visited(_world, routes):
    """Every page that a manager can reach, by its route or by a link, with markup in all text."""
    with undone():
        mark_all_text()
        return list(crawl(_world, "manager", [_world.address(r) for r in routes if not r.is_api]))
