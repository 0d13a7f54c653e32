"""Made-up notices, each of which can be told from all others by its text alone."""

import random
import re
from typing import NamedTuple

FIRST, REVISED = EDITIONS = "初版", "修订版"

_ROADS = ("解放东路", "中山中路", "滨江路", "东华路", "漓江路", "穿山路", "七星路", "环城西一路")
_CAUSES = ("道路施工", "管网改造", "桥梁检测", "路面维修")
_SIGNATURE = re.compile(rf"编号N(\d+)，({'|'.join(EDITIONS)})")


class Notice(NamedTuple):
    serial: int
    edition: str = FIRST

    @classmethod
    def read(cls, text: str) -> "Notice":
        """Serial 0 stands for a text that is none of these."""
        found = _SIGNATURE.search(text)
        return cls(int(found[1]), found[2]) if found else cls(0)

    @property
    def query(self) -> str:
        return f"{self._road} N{self.serial}"

    @property
    def title(self) -> str:
        return f"关于{self._road}封闭施工的通告（N{self.serial}）"

    @property
    def text(self) -> str:
        chance = random.Random(self.serial)
        month, day = chance.randint(1, 12), chance.randint(1, 20)
        return (
            f"因{chance.choice(_CAUSES)}，自2026年{month}月{day}日起至{month}月{day + 7}日，"
            f"桂林市{self._road}{self.serial}号门前封闭，实行交通管制，请过往车辆提前绕行。"
            f"编号N{self.serial}，{self.edition}。"
        )

    @property
    def _road(self) -> str:
        return _ROADS[self.serial % len(_ROADS)]

    def __str__(self) -> str:
        return f"N{self.serial} {self.edition}"
