# SPDX-License-Identifier: GPL-2.0-only
import fault_tolerance as ft


class Voting(ft.Process):
    patience, forget = 0.15, False

    def on_start(self) -> None:
        self.follow(self.disk.get("term", 0))

    def follow(self, term: int) -> None:
        self.term, self.lacking = term, (len(self.peers) + 1) // 2 + 1
        self.set_timer("wait", self.patience * self.random.uniform(1, 2))

    def on_timer(self, name: str) -> None:
        if self.lacking > 0:
            return self.vote(self.term + 1, self.id)
        self.send_to_all(f"beat {self.term}")
        self.set_timer(name, self.patience / 3)

    def on_message(self, sender: int, data: bytes) -> None:
        kind, term = data.split()[0], int(data.split()[1])
        if kind == b"ask" and term > self.term:
            self.vote(term, sender)
        elif kind == b"beat" and term >= self.term:
            self.follow(term)
        elif kind == b"vote" and term == self.term:
            self.lacking -= 1
            if self.lacking == 0:
                self.emit("leader", term)
                self.on_timer("wait")

    def vote(self, term: int, candidate: int) -> None:
        def tell() -> None:
            self.send(candidate, f"vote {term}")
            if candidate == self.id:
                self.send_to_all(f"ask {term}")

        self.follow(term)
        self.disk["term"] = term
        tell() if self.forget else self.disk.sync(tell)


leaders: dict[int, int | None] = {}


def one_leader(event: ft.Event) -> str | None:
    first = leaders.setdefault(event.subject, event.node) if event.name == "leader" else event.node
    return None if first == event.node else f"{first} and {event.node} lead term {event.subject}"


voting = ft.Protocol(Voting).invariant("one_leader_per_term", one_leader)
voting.metric("term", lambda event: int(event.subject) if event.name == "leader" else None)
