"""Whether the data and this release agree."""

from collections.abc import Collection

from django.core.management import CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

Step = tuple[str, str]


def applied() -> set[Step]:
    return set(MigrationRecorder(connection).applied_migrations())


def is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def refuse_newer(steps: Collection[Step], what: str) -> None:
    on_disk = MigrationLoader(None).disk_migrations
    known = set(on_disk).union(*(migration.replaces for migration in on_disk.values()))
    if unknown := sorted(set(steps) - known):
        raise CommandError(
            f"{what} was written by a newer release of Chase the Ace (it has the change "
            f"{'.'.join(unknown[-1])}). Nothing has been changed. Install the newer release."
        )


def require_current() -> None:
    refuse_newer(applied(), "This data")
    if is_behind():
        raise CommandError(
            "The database isn't set up for this release. "
            "Run “chase-the-ace up” or “chase-the-ace migrate” first."
        )


def migrate_to(steps: Collection[Step] | None = None) -> None:
    """Apply those steps, or all, and nothing else that `migrate` does."""
    executor = MigrationExecutor(connection)
    targets = executor.loader.graph.leaf_nodes()
    plan = [
        (migration, backwards)
        for migration, backwards in executor.migration_plan(targets)
        if steps is None or (migration.app_label, migration.name) in steps
    ]
    executor.migrate(targets, plan)
