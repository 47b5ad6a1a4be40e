"""A worker makes each long export, one at a time, while its request waits for the file.

The request holds a lock for as long as it waits. That ends with its connection, so the worker can
tell when a web process has died. A file has no address: only the request that asked can read it.
"""

import time
from contextlib import ExitStack, closing, suppress
from datetime import timedelta
from functools import partial
from tempfile import TemporaryFile
from typing import IO
from urllib.parse import urlencode

from django.db import connections, transaction
from django.http import FileResponse, HttpRequest, QueryDict
from django.utils import translation
from django.utils.translation import gettext as _

from lottery import clock
from lottery.accounts.actor import Reach, as_reach, as_stored
from lottery.errors import Conflict, Unavailable
from lottery.health.models import Pulse
from lottery.sweeps import alone_at, carrying_on
from lottery.web.lanes import EXPORTS, is_abandoned, move_to
from lottery.weeks.models import Lottery
from office.books.reading import one_moment
from office.files.download import download
from office.tables.catalogue import table_for
from office.tables.filters import FilterForm
from office.tables.table import Filters, Table
from office.workspace.exports import Check, file_name, table_file, write_everything, write_table
from office.workspace.models import Export

LONG_TABLE = 5000
# On all the servers together.
MOST_PENDING = 4
# After this, a request makes its own file unless another is being made.
WORKER_SECONDS = 10
# psycopg remembers its last hundred statements, and each of these holds its piece twice over.
PIECE = 2**16
_MAKING = "making an export"


class Abandoned(Conflict):
    def __init__(self) -> None:
        super().__init__("abandoned", "Nobody was waiting for the export any more.")


def export_file(
    request: HttpRequest, lottery: Lottery, extension: str, table_name: str = "", *, reach: Reach
) -> FileResponse:
    """A table under the request's filters, or with no table the full export."""
    table, filters = _asked(lottery, reach, table_name, request.GET)
    if table and not _is_long(lottery, table, filters):
        return table_file(lottery, table, filters, extension)
    move_to(EXPORTS)
    export = Export(slug=lottery.slug, table=table_name, query=urlencode(filters))
    export.extension, export.language = extension, translation.get_language() or "en"
    export.reach = as_stored(reach)
    with ExitStack() as waiting:
        places = (alone_at(f"export place {n}") for n in range(MOST_PENDING))
        if not any(map(waiting.enter_context, places)):
            detail = _("%d exports are already being prepared. Try again in a minute.")
            raise Unavailable("busy", detail % MOST_PENDING, retry_after=30)
        with transaction.atomic():
            export.save()
            waiting.enter_context(alone_at(f"export {export.pk}"))
        check = partial(_stop_if_abandoned, request)
        return download(file_name(lottery, table, extension), partial(_wait, export, check))


def make_exports() -> None:
    with alone_at(_MAKING) as is_mine:
        while is_mine:
            _forget_unwanted()
            if not (export := Export.objects.filter(is_ready=False).order_by("pk").first()):
                return
            with carrying_on("Export", export.pk), suppress(Abandoned):
                _make(export)
            Export.objects.filter(pk=export.pk, is_ready=False).delete()


def _asked(
    lottery: Lottery, reach: Reach, table_name: str, query: QueryDict
) -> tuple[Table | None, Filters]:
    table = table_for(lottery, reach, table_name) if table_name else None
    return table, FilterForm(query, table).or_refuse().filters if table else {}


def _is_long(lottery: Lottery, table: Table, filters: Filters) -> bool:
    with one_moment(lottery):
        return len(table.select(lottery, filters, newest=LONG_TABLE)) == LONG_TABLE


def _wait(export: Export, check: Check, out: IO[bytes]) -> None:
    has_worker = Pulse.objects.filter(name="worker", at__gt=clock.now() - timedelta(minutes=1))
    own_turn = time.monotonic() + WORKER_SECONDS * has_worker.exists()
    row = Export.objects.filter(pk=export.pk)
    while (is_ready := row.values_list("is_ready", flat=True).first()) is False:
        check()
        if time.monotonic() >= own_turn:
            with alone_at(_MAKING) as is_mine:
                if is_mine and row.filter(is_ready=False).delete()[0]:
                    _forget_unwanted()
                    _write(out, export, check)
                    return
        time.sleep(0.2)
    if not is_ready:
        detail = _("The export couldn't be made. The worker's log says why.")
        raise Unavailable("export_failed", detail)
    for piece in export.pieces.order_by("pk").iterator(16):
        out.write(piece.content)
    row.delete()


def _forget_unwanted() -> None:
    for export in Export.objects.all():
        with alone_at(f"export {export.pk}") as is_unwanted:
            if is_unwanted:
                export.delete()


def _make(export: Export) -> None:
    # The usual connection is busy with the rows.
    with closing(connections.create_connection("default")) as spare, TemporaryFile() as out:

        def check() -> None:
            with alone_at(f"export {export.pk}", spare) as is_unwanted:
                if is_unwanted:
                    raise Abandoned

        _write(out, export, check)
        out.seek(0)
        # A worker that was killed may have stored some.
        export.pieces.all().delete()
        while piece := out.read(PIECE):
            export.pieces.create(content=piece)
    Export.objects.filter(pk=export.pk).update(is_ready=True)


def _write(out: IO[bytes], export: Export, check: Check) -> None:
    lottery, reach = Lottery.objects.get(slug=export.slug), as_reach(export.reach)
    with translation.override(export.language):
        table, filters = _asked(lottery, reach, export.table, QueryDict(export.query))
        if table:
            write_table(out, lottery, table, filters, export.extension, check)
        else:
            write_everything(out, lottery, export.extension, check, reach)


def _stop_if_abandoned(request: HttpRequest) -> None:
    if is_abandoned(request):
        raise Abandoned
