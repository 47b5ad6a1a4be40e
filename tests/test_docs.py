"""The manual keeps up with the product."""

import ast
import re
from pathlib import Path

from lottery.rules.spelling import IN_PROOF, KINDS

CHECKOUT = Path(__file__).parents[1]
PAGES = [*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")]


def mentioned(page):
    return set(re.findall(r"`([a-z_]+)`", (CHECKOUT / "docs" / page).read_text()))


def refusal_codes():
    for app in ("lottery", "tickets", "draws", "public_site", "office", "games"):
        for source in (CHECKOUT / app).rglob("*.py"):
            text = source.read_text()
            refuses = re.search("Conflict|TooMany|KeyReused", text)
            for node in ast.walk(ast.parse(text)) if refuses else ():
                match node:
                    case ast.Call(
                        func=ast.Name(id="Conflict" | "TooMany" | "KeyReused"),
                        args=[ast.Constant(value=code), *_],
                    ):
                        yield code


def test_every_error_code_is_documented():
    assert set(refusal_codes()) - mentioned("errors.md") == set()


def test_every_house_rule_is_documented():
    assert KINDS.keys() - mentioned("house-rules.md") == set()
    assert IN_PROOF.keys() - mentioned("proof-format.md") == set()


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.M) if heading else []
            anchors = {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}
            if not target.exists() or (heading and heading not in anchors):
                broken.append((page.name, file, heading))
    assert broken == []


def test_the_readme_lists_every_page():
    readme = (CHECKOUT / "README.md").read_text()
    assert [page.name for page in CHECKOUT.glob("docs/*.md") if page.name not in readme] == []
