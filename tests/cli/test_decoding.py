"""gzip, zstd, --encoding, and formats that lath does not read."""

import bz2
import gzip
import lzma
import zipfile
from pathlib import Path

import pyarrow as pa
import pytest

TEXT = "id,name\n" + "".join(f"{i},n{i * 7919 % 1000}\n" for i in range(2000))


def zstd(data):
    return pa.compress(data, "zstd", asbytes=True)


@pytest.fixture(params=[gzip.compress, zstd], ids=["gzip", "zstd"])
def compress(request):
    return request.param


@pytest.mark.parametrize("source", ["in.dat", "-"])
def test_every_member_is_read_in_both_passes(lath, compress, late_text, source):
    packed = compress(late_text[:1001]) + compress(b"") + compress(late_text[1001:])
    Path("in.dat").write_bytes(packed)
    assert lath("cat", source, "-j", 4, stdin=packed).stdout == late_text


def test_zstd_may_start_with_a_skippable_frame(lath):
    assert lath("cat", stdin=b"\x50\x2a\x4d\x18\x02\0\0\0ab" + zstd(TEXT.encode())).out == TEXT


def test_compressed_parquet(lath, compress, sales_parquet):
    assert lath("count", stdin=compress(sales_parquet.read_bytes())).out == "4\n"


@pytest.mark.parametrize(("name", "pack"), [("gzip", gzip.compress), ("zstd", zstd)])
def test_damage_names_the_format(lath, name, pack):
    packed = pack(TEXT.encode())
    assert f"the {name} data is cut short" in lath("count", stdin=packed[:-3], status=1).err
    assert f"not {name}" in lath("count", stdin=packed + b"trailing garbage", status=1).err


def test_the_gzip_checksum_is_verified(lath):
    packed = gzip.compress(TEXT.encode(), compresslevel=0).replace(b"id,name", b"id,nome")
    assert "checksum" in lath("count", stdin=packed, status=1).err


@pytest.mark.parametrize(
    ("encoding", "word"),
    [("latin1", "café"), ("windows-1252", "€5"), ("utf-16", "𝄞é"), ("shift_jis", "東京"), ("cp1258", "pho")],
)
def test_encodings(lath, encoding, word):
    text = "id,word\n" + "".join(f"{i},{word * 5}\n" for i in range(30_000)) + f"0,{word}"
    assert (
        lath("cat", "--encoding", encoding, stdin=gzip.compress(text.encode(encoding), 1)).out == text + "\n"
    )


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_bytes_outside_the_encoding_name_their_line(lath, line_end):
    data = (b"ab" + line_end) * 100_000 + b"a\x81"
    assert "line 100001 " in lath("count", "--encoding", "windows-1252", stdin=data, status=1).err


def test_half_a_character_at_the_end(lath):
    data = "a\nb\nc".encode("utf-16")[:-1]
    assert "line 3 ends inside a character" in lath("count", "--encoding", "utf-16", stdin=data, status=1).err


def test_an_unknown_encoding(lath):
    assert 'unknown encoding "klingon"' in lath("count", "--encoding", "klingon", stdin=TEXT, status=2).err


def test_other_formats_are_refused_by_name(lath):
    with zipfile.ZipFile("book.xlsx", "w") as archive:
        archive.writestr("sheet.xml", TEXT)
    lines = lath("cat", "--format", "jsonl", stdin=TEXT).stdout
    for data, name in [
        (Path("book.xlsx").read_bytes(), "Excel"),
        (bz2.compress(TEXT.encode()), "bzip2"),
        (lzma.compress(TEXT.encode()), "xz"),
        (lines, "JSON"),
        (gzip.compress(lines), "JSON"),
    ]:
        assert name in lath("count", stdin=data, status=1).err
    assert lath("count", "-d", "tab", "--no-header", stdin=lines).out == "2000\n"
