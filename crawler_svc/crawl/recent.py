"""A memory that cannot grow past its size."""

from typing import Generic, TypeVar

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class Recent(Generic[_Key, _Value]):
    """Keeps at least the last `size` keys that were used, and at most about twice as many."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._young: dict[_Key, _Value] = {}
        self._old: dict[_Key, _Value] = {}

    def get(self, key: _Key) -> _Value | None:
        if (value := self._young.get(key)) is None and (value := self._old.get(key)) is not None:
            self[key] = value
        return value

    def __setitem__(self, key: _Key, value: _Value) -> None:
        self._age()
        self._young[key] = value

    def put_all(self, keys: set[_Key], value: _Value) -> int:
        """Give the keys one value, and say how many of them were unknown."""
        unknown = len(keys.difference(self._young).difference(self._old))
        self._age()
        self._young |= dict.fromkeys(keys, value)
        return unknown

    def _age(self) -> None:
        if len(self._young) >= self._size:
            self._old, self._young = self._young, {}
