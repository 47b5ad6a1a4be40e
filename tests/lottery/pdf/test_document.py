import pytest

from lottery.pdf.document import Document, usual_paper
from tests.support.pdf import text_of


def printed(text):
    document = Document("Sample")
    document.add_page()
    document.cell(text=text)
    return document, text_of(bytes(document.output()))


@pytest.mark.parametrize(
    "name", ["Nguyễn Łukasz", "王小明さくら김민준", "محمد", "שרה", "कमला", "สมชาย", "ᐃᓄᒃ"]
)
def test_a_name_in_any_script_prints(name):
    document, text = printed(name)
    assert document.missing == set()
    assert name.replace(" ", "") in text.replace(" ", "")


def test_a_character_with_no_font_is_shown_by_its_code():
    document, text = printed("Pat \U0010fff0")
    assert text == "Pat [U+10FFF0]"
    assert "Install Noto Sans" in document.missing_note()


def test_text_stays_text():
    assert printed("{nb} **a** (b\\\x07c")[1] == "{nb} **a** (b\\ c"


def test_a_word_with_vowel_marks_is_shaped_whole():
    document = Document("Sample")
    assert [piece.string for piece in document._parse_chars("مُحَمَّد", False)] == ["مُحَمَّد"]


def test_paper_follows_the_country():
    assert [usual_paper(locale) for locale in ("fr_CA", "en_AU")] == ["letter", "a4"]
