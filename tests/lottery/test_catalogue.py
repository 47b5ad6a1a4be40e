import gettext
import re
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

import lottery

FOLDER = Path(lottery.__file__).parent / "locale/fr/LC_MESSAGES"
PLACEHOLDER = re.compile(r"%\(\w+\)[sd]|%[sd]|{[\w:]+}|</?\w+")


@pytest.fixture(scope="module")
def messages():
    with (FOLDER / "django.po").open("rb") as source:
        return [message for message in read_po(source) if message.id]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def test_translations_keep_their_placeholders_and_tags(messages):
    for message in (message for message in messages if any(forms(message.string))):
        english, french = forms(message.id)[-1], forms(message.string)[-1]
        assert sorted(PLACEHOLDER.findall(english)) == sorted(PLACEHOLDER.findall(french)), english


def test_compiled_catalogue_is_up_to_date(messages):
    with (FOLDER / "django.mo").open("rb") as compiled:
        french = gettext.GNUTranslations(compiled)
    for message in (m for m in messages if m.string and not m.pluralizable and not m.context):
        assert french.gettext(message.id) == message.string, "Run: python manage.py translations"


def test_public_page_and_tv_are_wholly_in_french(messages):
    public = re.compile(
        r"public_site/page/(?!share|poster\.html)|lottery/look/|tickets/printing/face"
        r"|lottery/wording/notices|lottery/rules/shares"
    )
    theirs = [m for m in messages if any(public.search(file) for file, _ in m.locations)]
    assert len(theirs) > 100
    assert [message.id for message in theirs if not any(forms(message.string))] == []
