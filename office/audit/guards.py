"""Whether PostgreSQL still has the triggers and constraints that protect the records."""

from collections.abc import Iterator

import pgtrigger
from django.apps import apps
from django.utils.translation import gettext as _

from office.books.reading import fetch

_TRIGGERS = """
    SELECT tgname, tgrelid::regclass::text, tgenabled IN ('O', 'A'), prosrc
    FROM pg_trigger JOIN pg_proc ON pg_proc.oid = tgfoid
"""
_CONSTRAINTS = """
    SELECT conname FROM pg_constraint WHERE convalidated
    UNION SELECT relname FROM pg_index JOIN pg_class ON oid = indexrelid WHERE indisvalid
"""


def check_guards() -> Iterator[str]:
    if fetch("SHOW session_replication_role") == [("replica",)]:
        yield _("Every trigger is switched off, because session_replication_role is “replica”.")
    triggers = fetch(_TRIGGERS)
    for table in sorted({table for _name, table, on, _code in triggers if not on}):
        yield _(
            "Triggers are switched off on %(table)s. Run: ALTER TABLE %(table)s ENABLE TRIGGER ALL"
        ) % {"table": table}
    installed = {name: "".join(code.split()) for name, _table, _on, code in triggers}
    for model, trigger in pgtrigger.registered():
        where = {"name": trigger.name, "table": model._meta.db_table}
        if (code := installed.get(trigger.get_pgid(model))) is None:
            yield _("The trigger “%(name)s” on %(table)s has been removed.") % where
        elif "".join(trigger.render_func(model).split()) not in code:
            yield _("The trigger “%(name)s” on %(table)s has been rewritten.") % where
    standing = {name for (name,) in fetch(_CONSTRAINTS)}
    for table in apps.get_models():
        for name in {constraint.name for constraint in table._meta.constraints} - standing:
            where = {"name": name, "table": table._meta.db_table}
            yield _("The constraint “%(name)s” on %(table)s has been removed.") % where
