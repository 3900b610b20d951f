# SPDX-License-Identifier: GPL-2.0-only
"""A builder of fault schedules."""

from collections.abc import Hashable, Iterator
from datetime import timedelta
from typing import Self

Time = float | str | timedelta
"""Seconds, text such as "100ms", or a timedelta."""

COLUMNS = ("time", "action", "target", "peer", "value")


class Faults:
    """The rows of a schedule. Each method adds one, and gives the schedule back."""

    def __init__(self) -> None:
        self._rows: list[tuple[object, ...]] = []

    def __iter__(self) -> Iterator[tuple[object, ...]]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"<Faults {self._rows}>"

    def add(
        self, at: Time, action: str, target: Hashable, peer: Hashable = None, value: object = None
    ) -> Self:
        """Any row of a schedule file."""
        self._rows.append((at, action, target, peer, value))
        return self

    def crash(self, at: Time, host: Hashable) -> Self:
        return self.add(at, "crash", host)

    def recover(self, at: Time, host: Hashable) -> Self:
        return self.add(at, "recover", host)

    def pause(self, at: Time, host: Hashable, length: Time) -> Self:
        return self.add(at, "pause", host, value=length)

    def device_crash(self, at: Time, host: Hashable) -> Self:
        return self.add(at, "device-crash", host)

    def router_crash(self, at: Time, domain: Hashable) -> Self:
        return self.add(at, "router-crash", domain)

    def router_recover(self, at: Time, domain: Hashable) -> Self:
        return self.add(at, "router-recover", domain)

    def link_down(self, at: Time, vertex: Hashable, peer: Hashable) -> Self:
        return self.add(at, "link-down", vertex, peer)

    def link_up(self, at: Time, vertex: Hashable, peer: Hashable) -> Self:
        return self.add(at, "link-up", vertex, peer)

    def loss(self, at: Time, vertex: Hashable, peer: Hashable, chance: float | str) -> Self:
        """From then on, frames from the vertex towards the peer are lost with this chance."""
        return self.add(at, "loss", vertex, peer, chance)

    def partition(self, at: Time, domain: Hashable) -> Self:
        return self.add(at, "partition", domain)

    def heal(self, at: Time, domain: Hashable) -> Self:
        return self.add(at, "heal", domain)

    def corrupt(self, at: Time, node: Hashable) -> Self:
        return self.add(at, "corrupt", node)
