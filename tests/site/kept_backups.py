"""Backups from past releases, which every later one must open. `make keep-backup` adds one.

Beside each is what that release answered, so that a later one can be held to the same answers.
The people and secrets in them are samples.
"""

import json
import tempfile
import tomllib
import zipfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.faults.night import Night
from tests.support.installation import CHECKOUT, installed

KEPT = Path(__file__).with_name("backups")
FILES = sorted(KEPT.glob("*.zip"))


def each(*, quick):
    """Both ways of opening a release's data load the same rows, so `make test` gives each one."""
    marks = {file: () if file == quick else pytest.mark.slow for file in FILES}
    cases = [pytest.param(file, id=file.stem, marks=marks[file]) for file in FILES]
    return pytest.mark.parametrize("file", cases)


def keep(file):
    with tempfile.TemporaryDirectory() as scratch, installed(Path(scratch) / "data") as site:
        night = Night(site.up_with_people())
        for week in (1, 2):
            night.play(week)
        receipt = urlsplit(night.sell()["receipt_url"]).path
        site.succeeds("backup", file)
        answers = {path: night.get(path) for path in ("proof.json", "books/", "weeks/1/")}
    facts = {"lottery": night.url, "receipt": receipt, "next_ticket": "10", "answers": answers}
    file.with_suffix(".json").write_text(json.dumps(facts, indent=1) + "\n")


def check(file, site):
    said = site.succeeds("restore", file, "--nothing-since")
    assert "It passed its audit." in said
    assert said.index("Loading the rows: 0%") < said.index("Auditing.") < said.index("Restored")
    assert site.folder.secret_key.read_bytes() == zipfile.ZipFile(file).read("secret-key")
    assert not site.folder.restoring.exists()
    assert "never overwrites data" in site.fails("restore", file)
    assert site.processes() == []
    check_answers(file, site.up())


def without_new_fields(now, then):
    if isinstance(then, dict):
        return {key: without_new_fields(now[key], then[key]) for key in then}
    if isinstance(then, list):
        return [without_new_fields(*pair) for pair in zip(now, then, strict=True)]
    return now


def check_answers(file, site):
    facts = json.loads(file.with_suffix(".json").read_text())
    for path, then in facts["answers"].items():
        now = site.insist(facts["lottery"] + path)
        # An answer may gain fields. A proof's events may not, since they are hashed.
        assert without_new_fields(now, then) == then
        assert now.get("events") == then.get("events")
    assert site.ask(facts["receipt"]).status == 200
    assert site.insist(f"{facts['lottery']}sales/", {"bundle": 1})["first"] == facts["next_ticket"]
    return facts


if __name__ == "__main__":
    version = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["version"]
    KEPT.mkdir(exist_ok=True)
    keep(made := KEPT / f"{version}.zip")
    made.chmod(0o644)
    print(f"Kept {made.relative_to(CHECKOUT)}")
