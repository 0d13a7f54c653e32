"""One request at a time to a site, with a pause between, whichever crawls and replicas ask."""

import asyncio
import math
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial

import msgspec

from crawler_svc.crawl.faults import SiteDownError
from crawler_svc.crawl.leases import Lease, Leases
from crawler_svc.crawl.plan import MAX_DELAY
from xunlu.errors import RefusedError

MAX_WAIT_SECONDS = 60
"""A site that is on hold for longer is left for another run."""
MIN_SLOWDOWN_SECONDS = 0.25
MAX_SLOWDOWN_SECONDS = 30.0
RECOVERY = 0.8
"""What is left of a slow-down after each reply that does not complain."""
NOTABLE_SECONDS = 5
FORGET_SECONDS = 2 * MAX_DELAY
"""Longer than any pause lasts."""

_Handover = tuple[float, float, float, float, tuple[str, str]]


@dataclass
class Pace:
    """When a site may next be asked."""

    now: Callable[[], float]
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    crawls: int = 0
    """Those that have or await the turn."""
    last_ended: float = -math.inf
    last_delay: float = 0.0
    slowdown: float = 0.0
    held_until: float = -math.inf
    held_for: tuple[str, str] = ("", "")
    """The reason and the message."""

    def hold(self, seconds: float, fault: RefusedError) -> None:
        """Keep every crawl off the site for a while."""
        self.held_until = self.now() + min(seconds, MAX_DELAY)
        self.held_for = fault.reason, str(fault)

    def check_hold(self) -> None:
        if (seconds := self.held_until - self.now()) > MAX_WAIT_SECONDS:
            reason, message = self.held_for
            minutes = math.ceil(seconds / 60)
            raise SiteDownError(reason, f"{message} It asks for a pause of {minutes} minutes.")

    def adapt(self, *, overloaded: bool) -> None:
        """Slow down fast, and speed up slowly."""
        if overloaded:
            self.slowdown = min(max(2 * self.slowdown, MIN_SLOWDOWN_SECONDS), MAX_SLOWDOWN_SECONDS)
        else:
            self.slowdown *= RECOVERY

    def hand_over(self) -> bytes:
        """For the replica whose turn is next. Its clock is another, so times count from now."""
        ended, held = min(self.last_ended - self.now(), 0.0), self.held_until - self.now()
        return msgspec.msgpack.encode((ended, held, self.last_delay, self.slowdown, self.held_for))

    def take_over(self, lease: Lease) -> None:
        if lease.inherited:
            handover = msgspec.msgpack.decode(lease.inherited, type=_Handover)
            ended, held, self.last_delay, self.slowdown, self.held_for = handover
            then = self.now() - lease.vacant
            self.last_ended, self.held_until = then + ended, then + held
        lease.state = self.hand_over


class Politeness:
    """Shared by all crawls. Between the requests of two, the longer of their delays holds."""

    def __init__(
        self,
        now: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], Awaitable[None]] = asyncio.sleep,
        leases: Leases | None = None,
    ) -> None:
        self._leases = leases
        self.now = now
        self._sleep = sleep
        self._paces: OrderedDict[str, Pace] = OrderedDict()

    def __len__(self) -> int:
        """The number of sites remembered."""
        return len(self._paces)

    @asynccontextmanager
    async def turn(self, site: str, delay: float, waits: dict[str, str]) -> AsyncIterator[Pace]:
        """Wait for the site's turn. A wait that needs explaining is in `waits` while it lasts."""
        pace = self._pace(site)
        pace.crawls += 1
        try:
            async with pace.lock, self._lease(site, pace, partial(self._wait, site, delay, waits)):
                # A replica that dies in its turn is taken to have asked until its lease ran out.
                pace.last_ended, pace.last_delay = math.inf, delay
                try:
                    yield pace
                finally:
                    pace.last_ended = self.now()
        finally:
            pace.crawls -= 1

    @asynccontextmanager
    async def _lease(
        self, site: str, pace: Pace, wait: Callable[[Pace], Awaitable[None]]
    ) -> AsyncIterator[None]:
        """Have the site to this replica, and wait out its pause."""
        if not self._leases:
            await wait(pace)
            yield
            return
        while True:
            async with self._leases.claim(f"site:{site}", queue=True) as lease:
                assert lease
                pace.take_over(lease)
                await wait(pace)
                if lease.sure:
                    yield
                    return

    async def _wait(self, site: str, delay: float, waits: dict[str, str], pace: Pace) -> None:
        pace.check_hold()
        pause = max(delay, pace.last_delay) + pace.slowdown
        seconds = max(pace.last_ended + pause, pace.held_until) - self.now()
        if pace.held_until > self.now():
            waits[site] = f"{site}, to ask again in {math.ceil(seconds)} s ({pace.held_for[0]})"
        elif seconds > NOTABLE_SECONDS:
            waits[site] = f"{site}, which is asked every {pause:.0f} s"
        try:
            await self._sleep(max(seconds, 0))
        finally:
            waits.pop(site, None)

    def _pace(self, site: str) -> Pace:
        """Also forget the sites that were last asked longer ago than any pause lasts."""
        while self._paces:
            oldest = next(iter(self._paces.values()))
            if oldest.crawls or oldest.last_ended + MAX_DELAY > self.now():
                break
            self._paces.popitem(last=False)
        if site not in self._paces:
            self._paces[site] = Pace(self.now)
        self._paces.move_to_end(site)
        return self._paces[site]
