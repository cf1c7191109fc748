import contextlib
import struct
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shadeloom as sl
from shadeloom.formats import vp

from support.archives import archive, entry, packed

names = st.lists(st.text("abAB_-1 ", min_size=1, max_size=31), min_size=1, max_size=4).map("/".join)
contents = st.dictionaries(names, st.binary(min_size=1, max_size=16), max_size=6)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("vp") / "some.vp"


def unpacked(file, data):
    file.write_bytes(data)
    return {member.name: vp.read_member(file, member) for member in vp.read_index(file)}


@given(contents)
def test_what_is_packed_comes_back(file, files):
    assert unpacked(file, archive(files)) == files


@given(contents, st.data())
def test_a_truncated_archive_is_refused(file, files, data):
    whole = archive(files)
    with pytest.raises(sl.Error, match=r"some\.vp"):
        unpacked(file, whole[: data.draw(st.integers(0, len(whole) - 1))])


@settings(max_examples=300)
@given(contents, st.lists(st.tuples(st.integers(0, 999), st.sampled_from(b"\0\1\x7f\xff./\\")), max_size=6))
def test_a_damaged_archive_gives_only_its_own_bytes_under_harmless_names(file, files, changes):
    data = bytearray(archive(files))
    for place, byte in changes:
        data[place % len(data)] = byte
    with contextlib.suppress(sl.Error):
        for name, content in unpacked(file, bytes(data)).items():
            assert content in data[16:]
            assert not {"", ".", ".."} & set(name.replace("\\", "/").split("/"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"PK\3\4" + bytes(40), "not a VP archive"),
        (struct.pack("<4sIII", b"VPVP", 3, 16, 0), "version 3"),
        (struct.pack("<4sIIi", b"VPVP", 2, 16, -1), "index is truncated"),
        (struct.pack("<4sIII", b"VPVP", 2, 2**31, 1), "index is truncated"),
        (packed(b"abc", [entry(16, 2**31, "big")]), "'big' outside"),
        (packed(b"abc", [entry(17, 3, "into the index")]), "outside"),
        (packed(b"abc", [entry(0, 3, "header")]), "outside"),
        (packed(b"abc", [entry(16, 3, "../../up")]), "has the name"),
        (packed(b"abc", [entry(0, 0, "..\\up"), entry(16, 3, "a")]), "has the name"),
        (packed(b"", [entry(0, 0, "deep")] * 40), "nested"),
        (archive({"a.sdr": b"LZ41" + bytes(20)}), "compressed"),
    ],
)
def test_refusals(file, data, message):
    with pytest.raises(sl.Error, match=message):
        unpacked(file, data)


def test_the_engines_leniencies(file):
    entries = [entry(0, 0, ".."), entry(99999, 0, b"data\0junk"), entry(16, 4, b"a\0\xff/..")]
    assert unpacked(file, packed(b"LZ41", entries)) == {"data/a": b"LZ41"}


def test_opening_reads_only_the_index(tmp_path):
    size = 2**26
    with (tmp_path / "huge.vp").open("wb") as file:
        file.write(struct.pack("<4sIII", b"VPVP", 2, 16 + size, 2) + b"hi")
        file.seek(16 + size)
        file.write(entry(16, 2, "small") + entry(18, size - 2, "large"))
    tracemalloc.start()
    try:
        assert sl.Assets([tmp_path]).read("small") == b"hi"
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()


def test_a_real_archive(samples):
    assets = sl.Assets([samples / "archives"])
    assert list(assets) == ["data/tables/test.tbl", "data/tables/test2.tbl"]
    assert assets.read("DATA\\Tables\\TEST2.tbl") == b"asdf\n"
