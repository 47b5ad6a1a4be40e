from collections.abc import Callable
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO

from django.http import FileResponse

from office.files.workbook import CONTENT_TYPE

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "pdf": "application/pdf",
    "xlsx": CONTENT_TYPE,
    "zip": "application/zip",
}


def download(name: str, write: Callable[[IO[bytes]], object]) -> FileResponse:
    """Written first, so a slow reader holds no cursor and a failure leaves no half file."""
    with ExitStack() as on_failure:
        out = on_failure.enter_context(TemporaryFile())
        write(out)
        out.seek(0)
        on_failure.pop_all()
    kind = CONTENT_TYPES[name.rpartition(".")[2]]
    return FileResponse(out, as_attachment=True, filename=name, content_type=kind)
