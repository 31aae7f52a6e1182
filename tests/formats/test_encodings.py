"""A file's text is read right, or refused with its line."""

import pytest

import ilp
from ilp.formats.text import read_text

TEXT = "Málaga\n„Gruß“ für 5 €\n«\xa0café\xa0»\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_each_encoding(write, encoding):
    assert read_text(write("a.txt", TEXT.replace("\n", "\r\n").encode(encoding))) == TEXT


@pytest.mark.parametrize("first", ["\ufeffplain", "Málaga", "Łódź", "Київ", "東", "it\u2019s", "🙂"])
@pytest.mark.parametrize("stray", [b"\xe9", b"\x81"])
def test_a_stray_byte_in_utf8_is_refused_with_its_line(write, first, stray):
    with pytest.raises(ilp.InputError, match=r"a\.txt:3: has a byte that is not UTF-8"):
        read_text(write("a.txt", f"{first}\nplain\ncaf".encode() + stray + b"\n"))


def test_no_other_encoding_is_guessed(write):
    with pytest.raises(ilp.InputError, match=r"a\.txt:2"):
        read_text(write("a.txt", '<?xml encoding="shift_jis"?>\n東京、大阪'.encode("shift_jis")))
