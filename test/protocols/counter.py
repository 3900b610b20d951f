# SPDX-License-Identifier: GPL-2.0-only
"""The protocol "counter" of ft-test-protocols.cc, as an outside program."""

import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    body, me = message["body"], message["dest"]
    if body["type"] == "init":
        peers = [node for node in body["node_ids"] if node != me]
        count = body["disk"].get("count", 0)
        outputs = [{"event": "start", "value": count}]
        outputs += [{"timer": "tick", "after": (70 + 13 * int(me[1:])) * 10**6}]
    elif body["type"] == "timer":
        count += 1
        outputs = [{"timer": "tick", "after": 10**8}, {"store": {"count": count}}]
        outputs += [{"dest": peer, "body": {"type": "count", "n": count}} for peer in peers]
    elif body["type"] == "count":
        outputs = [{"event": "heard", "subject": message["src"], "value": body["n"]}]
    else:
        name = {"suspect": "lost", "trust": "found"}[body["type"]]
        outputs = [{"event": name, "subject": body["node"]}]
    print(*map(json.dumps, [*outputs, {"done": True}]), sep="\n", flush=True)
