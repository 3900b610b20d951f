# SPDX-License-Identifier: GPL-2.0-only
"""The rival detectors against their closed forms."""

from experiment import Entry, Experiment, find


def chen(experiment: Experiment) -> None:
    rows = find(
        r"^margin (.*), loss (.*), delay (.*), for (.*): T_MR (.*) for (.*), T_M (.*) for (.*)$",
        experiment.suite("ft-rivals", 1),
    )
    header = ["margin", "loss", "delay", "simulated", "T_MR", "closed form", "T_M", "closed form"]
    experiment.table("chen", header, rows)


ENTRIES = {"chen": Entry(chen, quick=True)}
