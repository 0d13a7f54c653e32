"""Folding: the one spelling in which text is matched.

Each character folds to exactly one, so an offset into folded text is also an offset into the
original. Services match on the folded text and show the original.
"""

import sys
import unicodedata
from functools import cached_property
from typing import Any

import opencc

CELL_SEPARATOR = " | "
"""Parts a table's cells in a document's text, whichever format it was read from."""

# NFKC mends the Kangxi radicals but not these, which PDF copy-and-paste also leaves behind.
_RADICALS = dict(
    zip(
        "⺁⺇⺎⺏⺐⺒⺓⺔⺛⺝⺞⺠⺩⺫⺬⺯⺰⺶⺸⺼⻁⻂⻃⻄⻅⻆⻉⻊⻋⻑⻓⻔⻗⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻱⻲⻳",
        "厂几兀尣尢巳幺彑旡月歹民王目示糹纟羊羋肉虎衤西西见角贝足车长长门雨青韦页风飞食马骨鬼鱼鸟卤麦黄黾齐齐齿齿龙龙龟龟龟",
        strict=True,
    )
)
_LOOK_ALIKES = _RADICALS | {"∶": ":", "︰": ":", "〜": "~", "○": "〇", "\u200b": " ", "\ufeff": " "}
# Simplified text uses these as they are: 乾县 is not 干县.
_BOTH_SCRIPTS = frozenset("乾吒薹")
_LONG = 64
"""From this length on, NumPy looks characters up faster than `str.translate`."""


class _Folds(dict[int, str]):
    """A `str.translate` table that works out each character when it is first met."""

    def __init__(self) -> None:
        self._simplify = opencc.OpenCC("t2s").convert

    def __missing__(self, code: int) -> str:
        self[code] = folded = self._fold(chr(code))
        return folded

    def at_once(self, text: str) -> str:
        import numpy as np  # a command that folds only names starts without it

        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
        if not (folded := self._array.take(codes)).all():
            for code in set(codes[folded == 0].tolist()):
                self._array[code] = ord(self[code])
            folded = self._array.take(codes)
        return str(folded.data, "utf-32-le")

    @cached_property
    def _array(self) -> Any:
        """The same table, with 0 for a character that has not been met."""
        import numpy as np

        return np.zeros(sys.maxunicode + 1, "<u4")

    def _fold(self, char: str) -> str:
        category = unicodedata.category(char)
        if category == "Cs":  # a lone surrogate, which no library accepts
            return "\ufffd"
        if category == "No":  # ①3月 must not become 13月
            return char
        char = _if_single(unicodedata.normalize("NFKC", char), char)
        char = _LOOK_ALIKES.get(char, char)
        if unicodedata.category(char) == "Lo" and char not in _BOTH_SCRIPTS:
            char = _if_single(self._simplify(self._simplify(char)), char)  # 薴 → 苧 → 苎
        return _if_single(char.upper(), char)


def _if_single(changed: str, char: str) -> str:
    return changed if len(changed) == 1 else char


_FOLDS = _Folds()


def fold(text: str) -> str:
    """Return the text in simplified script, half-width forms and upper case, at the same length.

    >>> fold("⻄安市ｇ６５公路封閉（３⽉），")
    '西安市G65公路封闭(3月),'
    """
    return text.translate(_FOLDS) if len(text) < _LONG else _FOLDS.at_once(text)
