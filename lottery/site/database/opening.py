"""Getting the database ready for a command."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from django.db import connections

from lottery.site.database import schema, unfinished
from lottery.site.database.cluster import Cluster
from lottery.site.folder import DataFolder
from lottery.site.options import applying


def existing_secret_key() -> str:
    try:
        return str(settings.SECRET_KEY)
    except ImproperlyConfigured:
        return ""


@contextmanager
def database(
    *, create: bool = False, any_schema: bool = False, restoring: bool = False
) -> Iterator[Cluster | None]:
    """Gives the private cluster, running, or None where DATABASE_URL names another."""
    folder = DataFolder.chosen()
    cluster = Cluster(folder) if settings.PRIVATE_DATABASE else None
    if cluster and not (create or cluster.exists() or folder.restoring.exists()):
        raise CommandError(
            f"There is no data in {folder.path}. Start with “chase-the-ace up”, "
            "or set CHASE_DATA_DIR to the folder that has it."
        )
    with ExitStack() as stack:
        if cluster:
            stack.enter_context(cluster.in_use())
        stack.callback(connections.close_all)
        if not restoring:
            unfinished.refuse(folder)
        settings.SECRET_KEY = existing_secret_key() or folder.ensure_secret_key()
        if not any_schema:
            schema.require_current()
        if not restoring:
            applying.refresh_if_possible()
        yield cluster
