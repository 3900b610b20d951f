# SPDX-License-Identifier: GPL-2.0-only
"""Keeps two writers out of one folder."""

import fcntl


def try_to_lock(descriptor: int) -> bool:
    """Locks an open file or folder until it is closed. False if another writer holds it."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        # Some cluster file systems have no locks; only one that is held is a reason to stop.
        return not isinstance(error, BlockingIOError)
    return True
