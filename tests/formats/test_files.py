import os
import stat

import pytest

from shadeloom.errors import BadFileError, BadTypeError, BadValueError, FileAccessError, MissingFileError
from shadeloom.formats.files import read_bytes, read_lines, replacing


def test_lines_are_numbered_whatever_the_endings_and_bytes(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes(b"\xef\xbb\xbf one \r\n\r\ncaf\xe9\rthree\t\n")
    assert list(read_lines(path, limit=99)) == [(1, "one"), (3, "caf\ufffd"), (4, "three")]


def test_utf16_is_refused_with_the_fix(tmp_path):
    (tmp_path / "a.txt").write_text("one", encoding="utf-16")
    with pytest.raises(BadFileError, match="save the file as UTF-8"):
        list(read_lines(tmp_path / "a.txt", limit=99))


def test_paths_that_cannot_be_read(tmp_path):
    with pytest.raises(MissingFileError, match=r"nothing\.bin"):
        read_bytes(tmp_path / "nothing.bin", limit=9)
    with pytest.raises(FileAccessError):
        read_bytes(tmp_path, limit=1 << 20)
    with pytest.raises(BadTypeError):
        read_bytes(3, limit=9)
    with pytest.raises(BadValueError):
        read_bytes("a\0b", limit=9)
    (tmp_path / "big").write_bytes(bytes(10))
    with pytest.raises(BadFileError, match="limit"):
        read_bytes(tmp_path / "big", limit=9)


def test_an_interruption_leaves_the_old_file_alone(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    path = tmp_path / "a.txt"
    with pytest.raises(FileAccessError, match="exists"), replacing(path, overwrite=False):
        path.write_text("theirs")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["theirs"]


@pytest.mark.skipif(os.name != "posix", reason="POSIX permissions and links")
def test_permissions_are_ordinary_and_links_survive(tmp_path):
    plain, path, link = tmp_path / "plain", tmp_path / ("n" * 250), tmp_path / "link"
    plain.touch()
    with replacing(path):
        pass
    assert path.stat().st_mode == plain.stat().st_mode
    path.chmod(0o640)
    link.symlink_to(path)
    with replacing(link) as draft:
        draft.write_text("new")
    assert (link.is_symlink(), path.read_text(), stat.S_IMODE(path.stat().st_mode)) == (True, "new", 0o640)
