import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sinkbench.formats.text import decode
from tests.support.files import flow, write_json

FRAMES = [
    '[{"type": "xss", "file": "%s", "line": 3}]',
    "type,file,line\r\nxss,%s,3\r\n",
    '<meta charset="windows-1252"> %s',
    "# -*- coding: latin-1 -*-\nname = '%s'",
    "+AGE- ~{ab~} %s",
]
WESTERN = ["é", "café.py", "Müller", "naïve \u2013 “x”", "€5", "Ærø", "ß", "…", "\u00a0"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be", "cp1252"])
def test_text_is_read_in_each_encoding_that_people_save(encoding):
    texts = [frame % word for frame in FRAMES for word in WESTERN]
    assert [decode(text.encode(encoding), "file") for text in texts] == texts


@pytest.mark.slow
@given(st.sampled_from(["%s", "\x1b[31m%s\x1b[0m", "GIF89a %s", *FRAMES]), st.text(st.characters(codec="utf-8")))
def test_valid_utf_8_is_never_misread(frame, text):
    # With NUL, the same bytes can be valid UTF-16 too.
    text = (frame % text).replace("\0", "").lstrip("\ufeff")
    assert decode(text.encode(), "file") == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_a_file_counts(encoding):
    text = "xss,app.py,3\n" * 50_000 + "xss,café.py,3\n"
    assert decode(text.encode(encoding), "file") == text


def test_source_in_an_unlisted_encoding_keeps_its_lines():
    assert decode("# 、コメント\nrun(x)\n".encode("shift-jis"), "file").split("\n")[1] == "run(x)"


def test_plain_json_is_read_without_loading_the_detector(tmp_path):
    (tmp_path / "findings.json").write_text('[{"category": "xss", "path": "é.py", "line": 3}]', encoding="utf-8")
    write_json(tmp_path / "key.json", {"vulnerabilities": [flow("flaw-1", "xss")]})
    reading = "from sinkbench import read_findings, read_key; read_key('key.json'); read_findings('findings.json')"
    script = f"{reading}; import sys; print('chardet' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path) == b"False\n"
