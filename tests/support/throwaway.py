"""With no DATABASE_URL, the tests get a PostgreSQL of their own, and never an installation's."""

import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from django.core.management import CommandError

from lottery.site.database.cluster import Cluster
from lottery.site.folder import DataFolder


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    """Runs before Django's settings are read. Workers and servers inherit the database."""
    stack = ExitStack()
    early_config.add_cleanup(stack.close)
    folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="chase-tests-"))
    os.environ["CHASE_DATA_DIR"] = folder
    if not os.environ.get("DATABASE_URL"):
        cluster = Cluster(DataFolder(Path(folder)), durable=False)
        try:
            stack.enter_context(cluster.in_use())
        except CommandError as error:
            raise pytest.UsageError(error) from None
        os.environ.update(DATABASE_URL=cluster.url, PGPASSFILE=str(cluster.passfile))
