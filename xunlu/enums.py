"""The members of the protos' enums, as users read and type them."""

from typing import Any


def enum_word(enum: Any, number: int) -> str:
    """A proto enum's member without its prefix: truck for VEHICLE_CLASS_TRUCK."""
    prefix = enum.Name(0).removesuffix("UNSPECIFIED")
    return str(enum.Name(number)).removeprefix(prefix).lower()
