import gzip
from pathlib import Path

import pytest

from minddial.environments import InputError, read_json, read_text
from minddial.environments.files import atomic_write

TEXTS = ["\n", "a", "é", "Zoë", "€5", "“it’s”", "café\nnaïve – Åse", '<?xml encoding="koi8-r"?>é']


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "cp1252"])
def test_text_reads_the_same_however_it_was_saved(encoding):
    mark = "\ufeff" if "16" in encoding else ""
    for text in TEXTS:
        Path("file").write_bytes((mark + text.replace("\n", "\r\n")).encode(encoding))
        assert read_text("file") == text


@pytest.mark.parametrize(
    "data",
    [gzip.compress(b"[1]", mtime=0), "[1]".encode("utf-16-le"), "“cut short”—".encode()[:-1]],
)
def test_what_is_not_text_is_refused(data):
    Path("file").write_bytes(data)
    with pytest.raises(InputError, match="is not text"):
        read_text("file")


def test_endless_nesting_is_refused():
    Path("file").write_text("[" * 200_000)
    with pytest.raises(InputError, match="nested too deeply"):
        read_json("file")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (path := tmp_path / "file").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [one.read_text() for one in tmp_path.iterdir()] == ["old"]


def test_a_rename_that_windows_refuses_is_tried_again(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(), PermissionError()], Path.replace

    def while_a_reader_has_it_open(self, target):
        if refusals:
            raise refusals.pop()
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", while_a_reader_has_it_open)
    with atomic_write(tmp_path / "file") as draft:
        draft.write_text("new")
    assert (tmp_path / "file").read_text() == "new"
