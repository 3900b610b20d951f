# SPDX-License-Identifier: GPL-2.0-only
"""The examples that ns-3's test.py runs: (command, run it, run it under valgrind too)."""

cpp_examples = [
    ("ft-federation --mttf=60s --mttr=2s --wanLoss=0.2 --duration=10s", "True", "True"),
    ("ft-tutorial", "True", "True"),
    ("ft-tdma-tutorial", "True", "True"),
    ("ft-own-network", "True", "True"),
]

python_examples = []
