"""Events files as docs/formats.md describes them, sharing no code with the collector."""

import struct

BLOCK = 4096
CHUNK_HEADER = struct.Struct("<4sIIIII")  # magic, size, tid, reserved, length, checksum


def checksum(records):
    value = 0
    for (word,) in struct.iter_unpack("<Q", records):
        word = ((word ^ value) * 0x9E3779B97F4A7C15 + 1) % 2**64
        value = (word >> 32) ^ (word % 2**32)
    return value


def chunks(data):
    """Yields where each chunk starts, and where its records start and end."""
    offset = BLOCK
    while offset < len(data):
        magic, size, _, _, length, _ = CHUNK_HEADER.unpack_from(data, offset)
        assert magic == b"CHNK"
        yield offset, offset + CHUNK_HEADER.size, offset + CHUNK_HEADER.size + length
        offset += size


def seal(data, offset, start, end):
    """Makes a chunk's length and checksum fit the records that it now holds."""
    struct.pack_into("<II", data, offset + 16, end - start, checksum(data[start:end]))


def pack_record(record_type, subject, fields=b"", text=b""):
    text += bytes(8 - len(text) % 8 if text else 0)
    fixed = 1 + len(fields) // 8
    return struct.pack("<BBHI", record_type, fixed, fixed + len(text) // 8, subject) + fields + text
