"""The parts of a Parquet file that no library shows. A Thrift struct is a dict from field id to value."""

import io
import struct
from dataclasses import dataclass


def read_varint(stream):
    byte = stream.read(1)[0]
    return byte if byte < 128 else byte & 127 | read_varint(stream) << 7


def read_zigzag(stream):
    number = read_varint(stream)
    return number >> 1 ^ -(number & 1)


def read_value(stream, wire):
    if wire in (1, 2):
        return stream.read(1)[0] == 1
    if wire == 3:
        return stream.read(1)[0]
    if wire in (4, 5, 6):
        return read_zigzag(stream)
    if wire == 8:
        return stream.read(read_varint(stream))
    if wire == 9:
        count, item_wire = divmod(stream.read(1)[0], 16)
        return [read_value(stream, item_wire) for _ in range(read_varint(stream) if count == 15 else count)]
    assert wire == 12
    return read_struct(stream)


def read_struct(stream):
    fields, number = {}, 0
    while header := stream.read(1)[0]:
        step, wire = divmod(header, 16)
        number = number + step if step else read_zigzag(stream)
        fields[number] = wire == 1 if wire in (1, 2) else read_value(stream, wire)
    return fields


@dataclass
class Page:
    offset: int
    size: int
    header: dict
    body: bytes


class Dissected:
    def __init__(self, path):
        self.data = path.read_bytes()
        (size,) = struct.unpack("<I", self.data[-8:-4])
        self.footer = self.struct_at(len(self.data) - 8 - size, size)

    def struct_at(self, offset, size):
        stream = io.BytesIO(self.data[offset : offset + size])
        fields = read_struct(stream)
        assert stream.tell() == size
        return fields

    def chunk(self, column=0, row_group=0):
        return self.footer[4][row_group][1][column]

    def statistics(self, column=0):
        return self.chunk(column)[3][12]

    def offset_index(self, chunk):
        return self.struct_at(chunk[4], chunk[5])[1]

    def column_index(self, chunk):
        return self.struct_at(chunk[6], chunk[7]) if 6 in chunk else None

    def pages(self, chunk):
        stream, pages = io.BytesIO(self.data), []
        end = stream.seek(chunk[3].get(11, chunk[3][9])) + chunk[3][7]
        while (offset := stream.tell()) < end:
            header = read_struct(stream)
            body = stream.read(header[3])
            pages.append(Page(offset, stream.tell() - offset, header, body))
        assert stream.tell() == end
        return pages
