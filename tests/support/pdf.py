"""Reading a PDF back with Poppler, as a printer's driver would."""

import os
import subprocess
from pathlib import Path


def text_of(pdf, name=None):
    """Its words on one line. With a name, page 1 is saved when SCREENSHOTS names a folder."""
    if name and (folder := os.environ.get("SCREENSHOTS")):
        Path(folder).mkdir(parents=True, exist_ok=True)
        picture = ["pdftoppm", "-r", "110", "-png", "-singlefile", "-", Path(folder) / name]
        subprocess.run(picture, input=pdf, check=True)
    return " ".join(" ".join(pages_of(pdf)).split())


def pages_of(pdf):
    read = subprocess.run(["pdftotext", "-raw", "-", "-"], input=pdf, capture_output=True)
    assert (read.returncode, read.stderr) == (0, b"")
    return read.stdout.decode().split("\f")[:-1]
