# SPDX-License-Identifier: GPL-2.0-only
import json
import random
import sys


def say(**output: object) -> None:
    print(json.dumps(output))


def follow(new_term: int) -> tuple[int, int]:
    say(timer="wait", after=random.randrange(150_000_000, 300_000_000))
    return new_term, 0


nodes: list[str] = []
term = votes = 0
for line in sys.stdin:
    message = json.loads(line)
    me, body = message["dest"], message["body"]
    kind, theirs, news = body["type"], body.get("term", term + 1), ""
    if kind == "init":
        random.seed(body["seed"])
        nodes = body["node_ids"]
        term, votes = follow(body["disk"].get("term", 0))
    elif kind == "beat" and theirs >= term:
        term, votes = follow(theirs)
    elif kind == "timer" and 2 * votes > len(nodes):
        news = "beat"
    elif kind in ("ask", "timer") and theirs > term:
        term, votes = follow(theirs)
        say(store={"term": term})  # What follows waits until this is on the disk.
        say(dest=message["src"], body={"type": "vote", "term": term})
        news = "ask" if kind == "timer" else ""
    elif kind == "vote" and theirs == term and (votes := votes + 1) == len(nodes) // 2 + 1:
        say(event="leader", subject=term)
        news = "beat"
    for node in nodes if news else []:
        if node != me:
            say(dest=node, body={"type": news, "term": term})
    if news == "beat":
        say(timer="wait", after=50_000_000)
    say(done=True)
    sys.stdout.flush()
