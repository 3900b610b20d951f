# SPDX-License-Identifier: GPL-2.0-only
"""The base class of a protocol that is written in Python, and its disk."""

from __future__ import annotations

import operator
import pickle
from collections.abc import Callable, Iterator, MutableMapping
from datetime import timedelta
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._core import Host


class Disk(MutableMapping[str, Any]):
    """A host's keys and values. A crash undoes the writes that no finished sync has covered.

    A value is copied as it is written and as it is read, so a change needs a new write.
    """

    def __init__(self, host: Host) -> None:
        self._host = host

    def __getitem__(self, key: str) -> Any:
        stored = self._host.read(_check_key(key))
        if stored is None:
            raise KeyError(key)
        return pickle.loads(stored)

    def __setitem__(self, key: str, value: Any) -> None:
        self._host.write(_check_key(key), pickle.dumps(value))

    def __delitem__(self, key: str) -> None:
        if key not in self:
            raise KeyError(key)
        self._host.write(key, None)

    def __iter__(self) -> Iterator[str]:
        return iter(self._host.keys())

    def __len__(self) -> int:
        return self._host.count_keys()

    def clear(self) -> None:
        for key in self:
            self._host.write(key, None)

    def sync(self, then: Callable[[], object] | None = None) -> None:
        """Calls then, or else the process's on_synced, when the writes so far are durable."""
        if then is not None and not callable(then):
            raise TypeError(f"sync takes a function to call later, not {then!r}")
        self._host.sync(then)


class Process:
    """A protocol on one host. Each incarnation is a new object, and a step takes no time.

    Override the on_ methods. Class attributes that hold a number, a text or a truth value are
    options of the run, unless their names start with an underscore. Each process gets its own copy
    of one that is a list, a set or a dict.
    """

    id: int
    """The host's number, from 0."""
    incarnation: int
    """How often the host has recovered."""
    random: Random
    """The host's own random numbers, which the run's seed decides."""
    disk: Disk

    _ft_host: Host

    def on_start(self) -> None:
        """Runs at time 0, and after each recovery."""

    def on_message(self, sender: int, data: bytes) -> None:
        """A datagram has arrived."""

    def on_timer(self, name: str) -> None:
        """A timer has fired."""

    def on_suspect(self, host: int) -> None:
        """The failure detector has begun to suspect a host."""

    def on_trust(self, host: int) -> None:
        """The failure detector no longer suspects a host."""

    def on_synced(self) -> None:
        """A disk.sync without a function of its own has finished."""

    @property
    def now(self) -> float:
        """The seconds on the host's own clock."""
        return self._ft_host.now() / 1e9

    @cached_property
    def peers(self) -> list[int]:
        """All the other hosts."""
        own = self._ft_host.id()
        return [host for host in range(self._ft_host.count_hosts()) if host != own]

    def domain_of(self, host: int) -> int:
        """The number of a host's domain."""
        return self._ft_host.domain_of(_check_number(host, "a host", 2**32))

    def is_suspected(self, host: int) -> bool:
        """The failure detector's present opinion."""
        return self._ft_host.is_suspected(_check_number(host, "a host", 2**32))

    def send(self, to: int, data: bytes | str) -> None:
        """Sends a datagram, which the network may lose, delay or reorder. Text goes as UTF-8."""
        if not isinstance(data, bytes | str | bytearray):
            raise TypeError(f"a message is bytes or text, not {type(data).__name__}; encode it")
        self._ft_host.send(_check_number(to, "a host", 2**32), data)

    def send_to_all(self, data: bytes | str) -> None:
        """Sends to every other host."""
        for peer in self.peers:
            self.send(peer, data)

    def set_timer(self, name: str, after: float | timedelta) -> None:
        """Has on_timer called once after so many seconds, in place of any earlier setting."""
        if isinstance(after, str):
            raise TypeError(f"a timer takes seconds as a number, not {after!r}")
        seconds = after.total_seconds() if isinstance(after, timedelta) else float(after)
        self._ft_host.set_timer(_check_key(name), seconds)

    def cancel_timer(self, name: str) -> None:
        """Does nothing if the timer is not set."""
        self._ft_host.cancel_timer(_check_key(name))

    def emit(self, name: str, subject: int | None = None, value: object = None) -> None:
        """Adds a row to events.csv, which the invariants and the metrics see. Its value is text."""
        text: bytes | str
        text = value if isinstance(value, bytes) else "" if value is None else str(value)
        number = None if subject is None else _check_number(subject, "a subject", 2**63)
        self._ft_host.emit(_check_key(name), number, text)


def _check_key(name: str) -> str:
    if not isinstance(name, str):
        raise TypeError(f"a name must be text, not {name!r}")
    return name


def _check_number(number: int, what: str, end: int) -> int:
    if not hasattr(number, "__index__") or not 0 <= number < end:
        raise ValueError(f"{what} is a whole number from 0, not {number!r}")
    return operator.index(number)
