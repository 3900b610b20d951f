# SPDX-License-Identifier: GPL-2.0-only
"""A builder of fault schedules."""

from collections.abc import Hashable, Iterable, Iterator
from datetime import timedelta
from typing import Self

Time = float | str | timedelta
"""Seconds, text such as "100ms", or a timedelta."""

When = Time | tuple[Time, Time]
"""A time, or the earliest and the latest of a range from which each seed draws one."""

Hosts = Hashable | Iterable[Hashable]
"""A host, a list, set or range of hosts, or text such as "0-4", "domain:Oslo" or "leader"."""

COLUMNS = ("time", "action", "target", "peer", "value", "for", "in_instant")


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
        self,
        at: When,
        action: str,
        target: Hosts = None,
        peer: Hosts = None,
        value: object = None,
        lasts: Time | None = None,
    ) -> Self:
        """Any row of a schedule file. Here and below, lasts is its column "for"."""
        row = (at, action, target, peer, value)
        self._rows.append(row if lasts is None else (*row, lasts))
        return self

    def crash(self, at: When, host: Hosts, lasts: Time | None = None) -> Self:
        return self.add(at, "crash", host, lasts=lasts)

    def recover(self, at: When, host: Hosts) -> Self:
        return self.add(at, "recover", host)

    def pause(self, at: When, host: Hosts, length: Time) -> Self:
        return self.add(at, "pause", host, value=length)

    def device_crash(self, at: When, host: Hosts, lasts: Time | None = None) -> Self:
        return self.add(at, "device-crash", host, lasts=lasts)

    def slow(self, at: When, hosts: Hosts, wait: Time, lasts: Time | None = None) -> Self:
        return self.add(at, "slow", hosts, value=wait, lasts=lasts)

    def clock_jump(self, at: When, hosts: Hosts, jump: Time, lasts: Time | None = None) -> Self:
        return self.add(at, "clock-jump", hosts, value=jump, lasts=lasts)

    def disk_stall(self, at: When, hosts: Hosts, length: Time) -> Self:
        return self.add(at, "disk-stall", hosts, value=length)

    def disk_wipe(self, at: When, hosts: Hosts) -> Self:
        return self.add(at, "disk-wipe", hosts)

    def cut(self, at: When, hosts: Hosts, peers: Hosts = None, lasts: Time | None = None) -> Self:
        """Here and below, no peers are all other hosts."""
        return self.add(at, "cut", hosts, peers, lasts=lasts)

    def cut_one_way(
        self, at: When, hosts: Hosts, peers: Hosts = None, lasts: Time | None = None
    ) -> Self:
        return self.add(at, "cut-one-way", hosts, peers, lasts=lasts)

    def mend(self, at: When, hosts: Hosts = None, peers: Hosts = None) -> Self:
        """Ends cuts. No hosts, or no peers, are all."""
        return self.add(at, "mend", hosts, peers)

    def delay(
        self, at: When, hosts: Hosts, peers: Hosts, delay: Time, lasts: Time | None = None
    ) -> Self:
        return self.add(at, "delay", hosts, peers, delay, lasts=lasts)

    def drop(
        self, at: When, hosts: Hosts, peers: Hosts, chance: float | str, lasts: Time | None = None
    ) -> Self:
        return self.add(at, "drop", hosts, peers, chance, lasts=lasts)

    def duplicate(
        self, at: When, hosts: Hosts, peers: Hosts, chance: float | str, lasts: Time | None = None
    ) -> Self:
        return self.add(at, "duplicate", hosts, peers, chance, lasts=lasts)

    def router_crash(self, at: When, domain: Hashable, lasts: Time | None = None) -> Self:
        return self.add(at, "router-crash", domain, lasts=lasts)

    def router_recover(self, at: When, domain: Hashable) -> Self:
        return self.add(at, "router-recover", domain)

    def link_down(
        self, at: When, vertex: Hashable, peer: Hashable, lasts: Time | None = None
    ) -> Self:
        return self.add(at, "link-down", vertex, peer, lasts=lasts)

    def link_up(self, at: When, vertex: Hashable, peer: Hashable) -> Self:
        return self.add(at, "link-up", vertex, peer)

    def link_delay(
        self, at: When, vertex: Hashable, peer: Hashable, delay: Time, lasts: Time | None = None
    ) -> Self:
        return self.add(at, "link-delay", vertex, peer, delay, lasts=lasts)

    def loss(
        self,
        at: When,
        vertex: Hashable,
        peer: Hashable,
        chance: float | str,
        lasts: Time | None = None,
    ) -> Self:
        """From then on, frames from the vertex towards the peer are lost with this chance."""
        return self.add(at, "loss", vertex, peer, chance, lasts=lasts)

    def partition(self, at: When, domain: Hashable, lasts: Time | None = None) -> Self:
        return self.add(at, "partition", domain, lasts=lasts)

    def heal(self, at: When, domain: Hashable) -> Self:
        return self.add(at, "heal", domain)

    def corrupt(self, at: When, node: Hosts) -> Self:
        return self.add(at, "corrupt", node)

    def halves(self, at: When, among: Hosts = None, lasts: Time | None = None) -> Self:
        """Cuts the lower half of the hosts from the upper."""
        return self.add(at, "halves", among, lasts=lasts)

    def isolate_one(self, at: When, among: Hosts = None, lasts: Time | None = None) -> Self:
        """Cuts one host, which the seed draws, from all others."""
        return self.add(at, "isolate-one", among, lasts=lasts)

    def bridge(self, at: When, among: Hosts = None, lasts: Time | None = None) -> Self:
        """Like halves, but the middle host still reaches both."""
        return self.add(at, "bridge", among, lasts=lasts)

    def majorities_ring(self, at: When, among: Hosts = None, lasts: Time | None = None) -> Self:
        """Leaves each host a majority of its own: its neighbours on a ring."""
        return self.add(at, "majorities-ring", among, lasts=lasts)

    def flapping(self, at: When, hosts: Hosts, peers: Hosts, period: Time, lasts: Time) -> Self:
        """Cuts for a period and mends for a period, again and again."""
        return self.add(at, "flapping", hosts, peers, period, lasts=lasts)

    def rolling_restart(self, at: When, hosts: Hosts, apart: Time, lasts: Time) -> Self:
        """Crashes the hosts one after another, each for as long as it lasts."""
        return self.add(at, "rolling-restart", hosts, value=apart, lasts=lasts)

    def rack(self, at: When, domain: Hashable, lasts: Time | None = None) -> Self:
        """Crashes a domain's hosts and its router."""
        return self.add(at, "rack", domain, lasts=lasts)
