"""Compression for what the stores hold: Zstandard, at its quickest."""

import sys

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ZstdError = zstd.ZstdError


def pack(data: bytes) -> bytes:
    return zstd.compress(data, level=1)


def unpack(packed: bytes) -> bytes:
    return zstd.decompress(packed)
