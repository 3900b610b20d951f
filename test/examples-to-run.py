# SPDX-License-Identifier: GPL-2.0-only
"""The examples that ns-3's test.py runs: (command, run it, run it under valgrind too)."""

cpp_examples = [
    ("ft-federation --mttf=60s --mttr=2s --wanLoss=0.2 --duration=10s", "True", "True"),
    ("ft-run --protocol=ping-pong --topology=ring:3 --hosts=1 --duration=2s", "True", "True"),
    ("ft-tutorial", "True", "True"),
    ("ft-tdma-tutorial", "True", "True"),
    ("ft-consensus --topology=ring:3 --hosts=3 --wanLoss=0.3 --duration=10s", "True", "True"),
    ("ft-consensus --algorithm=quorum --adaptive --instances=5 --duration=5s", "True", "True"),
    ("ft-consensus --detector=swim --hosts=3 --duration=10s", "True", "True"),
    ("ft-table1 --trials=5", "True", "True"),
    ("ft-own-consensus", "True", "True"),
    ("ft-compare --topology=ring:3 --hosts=3 --seeds=2 --duration=30s", "True", "False"),
    ("ft-election --algorithm=doubling --start=corrupt --loss=0.3", "True", "True"),
    ("ft-election --daemon=central --start=corrupt", "True", "True"),
    ("ft-election-check", "True", "True"),
    ("ft-election-study --largest=16 --runs=1", "True", "True"),
    ("ft-election-tutorial", "True", "True"),
    ("ft-own-network", "True", "True"),
    # test.py runs the examples two folders below the top of the tree.
    ("ft-replay --trace=../../contrib/fault-tolerance/examples/fault-trace.json", "True", "False"),
]

python_examples = []
