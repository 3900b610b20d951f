# SPDX-License-Identifier: GPL-2.0-only
"""Failure detection, consensus and leader election on ns-3.

Names are imported on their first use, so that reading results and drawing reports need no compiled
extension, and a run needs no pandas.
"""

from importlib import import_module
from pkgutil import extend_path
from typing import TYPE_CHECKING

# In a checkout, the extension is in the build folder.
__path__ = extend_path(__path__, __name__)

if TYPE_CHECKING:
    from .campaign import Campaign, sweep
    from .errors import InputError, ProcessError, SimulationError
    from .experiment import Consensus, Election, Experiment, Federation, Run, attributes
    from .faults import Faults
    from .graphs import read_topology
    from .process import Disk, Process
    from .protocol import Protocol
    from .results import Result, ResultError
    from .traces import Event, trace_sources

__all__ = [
    "Campaign",
    "Consensus",
    "Disk",
    "Election",
    "Event",
    "Experiment",
    "Faults",
    "Federation",
    "InputError",
    "Process",
    "ProcessError",
    "Protocol",
    "Result",
    "ResultError",
    "Run",
    "SimulationError",
    "attributes",
    "read_topology",
    "sweep",
    "trace_sources",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in __all__:
            # Those that need no extension come first.
            homes = "errors results faults process traces graphs experiment protocol campaign"
            for home in homes.split():
                if name in (names := vars(import_module(f".{home}", __name__))):
                    globals()[name] = names[name]
                    return names[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
