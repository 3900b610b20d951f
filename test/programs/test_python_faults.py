"""Each action and recipe, judged on the raw events of a protocol that only tells what it sees."""

import csv
import itertools
import os
import random

import pytest
from python_package import ft

HOSTS = range(6)
PAIRS = set(itertools.permutations(HOSTS, 2))
LINE = {"topology": "line:3", "hosts": 2, "duration": 1, "drift": 0}
MS = 1_000_000


class Probe(ft.Process):
    """Sends to all every 100 ms, from 50 ms on, and tells when each message was sent."""

    def on_start(self):
        self.emit("start", value=len(self.disk))
        self.set_timer("tick", 0.05)

    def on_timer(self, name):
        self.set_timer(name, 0.1)
        self.emit("tick", value=round(self.now * 1000))
        self.send_to_all(str(round(self.now * 1000)))
        self.disk["ticked"] = True
        self.disk.sync()

    def on_synced(self):
        self.emit("synced")

    def on_message(self, sender, data):
        self.emit("heard", sender, int(data))


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


class Seen:
    def __init__(self, folder, faults, **options):
        self.run = ft.Protocol(Probe, faults=faults, **LINE | options).run(out=folder / "out")
        self.events = rows_of(folder / "out/events.csv")
        self.injected = rows_of(folder / "out/injected.csv")

    def times(self, event, node):
        found = [e for e in self.events if e["event"] == event and e["node"] == str(node)]
        return [int(e["time_ns"]) / MS for e in found]

    def heard(self, sent):
        """(sender, receiver, delay in ms) of the messages of one round."""
        found = [e for e in self.events if e["event"] == "heard" and e["value"] == str(sent)]
        return [(int(e["subject"]), int(e["node"]), int(e["time_ns"]) / MS - sent) for e in found]

    def silent(self, sent):
        return PAIRS - {(a, b) for a, b, _ in self.heard(sent)}

    def delay(self, sent, *pair):
        (delay,) = [delay for *ends, delay in self.heard(sent) if tuple(ends) == pair]
        return delay


def between(first, second, both=True):
    pairs = set(itertools.product(first, second))
    return pairs | {(b, a) for a, b in pairs if both}


def others(*hosts):
    return set(HOSTS) - set(hosts)


@pytest.mark.parametrize(
    ("row", "silent"),
    [
        (("cut", "0-1"), between([0, 1], others(0, 1))),
        (("cut", "domain:0", "domain:2 3"), between([0, 1], [3, 4, 5])),
        (("cut", 0, 1), between([0], [1])),
        (("cut", "all"), PAIRS),
        (("cut-one-way", [0, 5], range(2, 4)), between([0, 5], [2, 3], both=False)),
        (("cut-one-way", 2), between([2], others(2), both=False)),
        (("drop", "one-per-domain", 1, 1), between([0, 2, 4], [1], both=False)),
        (("halves",), between([0, 1, 2], [3, 4, 5])),
        (("halves", "1-5"), between([1, 2], [3, 4, 5])),
        (("bridge", "0-4"), between([0, 1], [3, 4])),
        (("isolate-one", 3), between([3], others(3))),
        (
            ("majorities-ring", "0-4"),
            between([0], [2, 3]) | between([1], [3, 4]) | between([2], [4]),
        ),
    ],
)
@pytest.mark.parametrize("topology", ["line:3", "ring:3"])
def test_cuts_silence_just_their_pairs_for_their_time(tmp_path, topology, row, silent):
    seen = Seen(tmp_path, ft.Faults().add(0.3, *row, lasts=0.2), topology=topology)
    assert [seen.silent(sent) for sent in (250, 350, 450, 550)] == [set(), silent, silent, set()]


def test_mend_ends_only_the_cuts_that_it_names(tmp_path):
    faults = ft.Faults().cut(0.1, 0).cut_one_way(0.1, 4, 5).mend(0.2, 1, 0).mend(0.3, 0).mend(0.4)
    seen = Seen(tmp_path, faults)
    assert seen.silent(250) == between([0], others(0, 1)) | {(4, 5)}
    assert (seen.silent(350), seen.silent(450)) == ({(4, 5)}, set())


def test_the_end_of_a_fault_brings_back_what_it_hid(tmp_path):
    faults = ft.Faults().cut(0.1, 0, lasts=0.5).cut(0.2, 0, 1, lasts=0.1)
    faults.delay(0.1, 2, 3, "10ms").delay(0.2, 2, 3, "30ms", lasts=0.1).delay(0.4, 2, 3, 0)
    faults.crash(0.7, 4, lasts=0.2).crash(0.75, "4-5", lasts=0.05).crash(0.78, 5)
    seen = Seen(tmp_path, faults)
    assert seen.silent(350) == between([0], others(0)) and not seen.silent(650)
    assert [round(seen.delay(sent, 2, 3)) for sent in (50, 150, 250, 350, 450)] == [
        0,
        10,
        30,
        10,
        0,
    ]
    assert seen.delay(250, 3, 2) < 1
    assert (seen.times("recover", 4), seen.times("recover", 5)) == ([900], [])


def test_drops_and_duplicates_have_their_chances(tmp_path):
    faults = ft.Faults().drop(0, 0, None, 0.3).duplicate(0, 1, None, "50%").drop(10, 0, None, 0)
    seen = Seen(tmp_path, faults, duration=10.2)
    senders = [sender for sent in range(50, 10_000, 100) for sender, _, _ in seen.heard(sent)]
    assert 315 < senders.count(0) < 385 and 710 < senders.count(1) < 790
    assert senders.count(2) == 500 and not seen.silent(10_050)


def test_link_delay_changes_the_link_and_then_the_route(tmp_path):
    faults = ft.Faults().link_delay(0.1, 0, 1, "40ms", lasts=0.5)
    converges = {"ns3::ft::Wan::ConvergenceDelay": "200ms", "topology": "ring:3"}
    seen = Seen(tmp_path, faults, **converges)
    delays = [round(seen.delay(sent, 2, 0)) for sent in (50, 150, 450, 950)]
    assert delays == [5, 40, 10, 5]


def test_each_input_of_a_slow_host_waits(tmp_path):
    seen = Seen(tmp_path, ft.Faults().slow(0.1, 1, "20ms", lasts=0.36))
    assert [round(seen.delay(sent, 0, 1)) for sent in (50, 150, 450, 550)] == [0, 20, 10, 0]
    assert seen.times("tick", 1)[:5] == [50, 170, 290, 410, 510]
    assert round(seen.times("synced", 1)[1]) == 191


def test_the_perfect_detector_bears_a_slow_host(tmp_path):
    faults = ft.Faults().slow(1, "all", "300ms").crash(2, 1)
    run = ft.Federation("line:2", hosts=3, duration=6, faults=faults).run(out=tmp_path / "out")
    assert run.verdict == "held" and len(run.crashes) == 1


def test_timers_follow_a_clock_that_jumps(tmp_path):
    faults = ft.Faults().clock_jump(0.1, 0, "1h").clock_jump(0.1, 1, -0.3, lasts=0.1)
    seen = Seen(tmp_path, faults.clock_jump(0.1, 2, -0.3))
    assert seen.times("tick", 0)[:3] == [50, 100, 200] and len(seen.heard(3_600_100)) == 5
    assert seen.times("tick", 1)[:3] == [50, 200, 300]
    assert seen.times("tick", 2)[:3] == [50, 450, 550]


def test_a_stalled_disk_finishes_nothing_and_a_crash_loses_it(tmp_path):
    faults = ft.Faults().disk_stall(0.0505, "0-1", 0.3).crash(0.2, 1, lasts=0.01)
    seen = Seen(tmp_path, faults)
    assert seen.times("synced", 0)[0] == 350.5 and seen.times("synced", 1)[0] > 350.5
    assert seen.times("synced", 2)[0] < 52
    assert {e["value"] for e in seen.events if e["event"] == "start"} == {"0"}


def test_a_wiped_disk_is_empty_at_the_next_start_only(tmp_path):
    faults = ft.Faults().disk_wipe(0.1, 0).crash(0.3, "0 1", lasts=0.1).crash(0.7, 0, lasts=0.1)
    starts = [
        (e["node"], e["value"]) for e in Seen(tmp_path, faults).events if e["event"] == "start"
    ]
    assert starts[6:] == [("0", "0"), ("1", "1"), ("0", "1")]


def test_flapping_rolling_restart_and_rack(tmp_path):
    seen = Seen(tmp_path, ft.Faults().flapping(0.1, 0, 5, 0.1, 0.5))
    cut = [sent for sent in range(50, 900, 100) if seen.silent(sent) == between([0], [5])]
    assert cut == [150, 350, 550]
    seen = Seen(tmp_path, ft.Faults().rolling_restart(0.1, "1 3-4", 0.2, 0.05))
    assert [seen.times("crash", host) for host in HOSTS] == [[], [100], [], [300], [500], []]
    assert seen.times("recover", 4) == [550]
    seen = Seen(tmp_path, ft.Faults().rack(0.1, 1, lasts=0.3))
    assert {pair[:2] for pair in seen.heard(250)} == between([0], [1]) | between([4], [5])
    assert seen.times("recover", 2) == seen.times("recover", 3) == [400]


def test_each_seed_draws_its_times_and_no_row_moves_another(tmp_path):
    rows = [((0.1, 0.9), "crash", 0), ("100..900ms", "crash", 1), (0.95, "isolate-one")]
    runs = [Seen(tmp_path, rows, RngRun=seed) for seed in range(1, 7)]
    times = [seen.times("crash", host)[0] for seen in runs for host in (0, 1)]
    assert len(set(times)) == 12 and all(100 <= time <= 900 for time in times)
    assert len({seen.injected[-1]["target"] for seen in runs}) > 1
    assert Seen(tmp_path, rows[1:], RngRun=1).times("crash", 1) == [times[1]]


def test_churn_takes_whole_domains(tmp_path):
    seen = Seen(tmp_path, None, domainMttf="1s", domainMttr="100ms", duration=5)
    crashes = [seen.times("crash", host) for host in HOSTS]
    assert crashes[0::2] == crashes[1::2] and crashes[0] != crashes[2] and all(crashes)
    assert {row["target"] for row in seen.injected} == {"0-1", "2-3", "4-5"}


@pytest.mark.parametrize("daemon", [None, "central"])
def test_the_leader_is_whoever_leads_then(tmp_path, daemon):
    faults = ft.Faults().crash(5, "leader").isolate_one(10, "leader").crash(15, "leader", lasts=1)
    ft.Election("ring:5", faults=faults, daemon=daemon).run(out=tmp_path / "out")
    injected = [
        (r["action"], r["target"], r["peer"]) for r in rows_of(tmp_path / "out/injected.csv")
    ]
    assert injected == [("crash", "4", ""), ("cut", "3", "0-2 4"), ("crash", "2", "")]


class Usurper(ft.Process):
    def on_start(self):
        self.set_timer("lead", 0.1 + 0.1 * self.id)

    def on_timer(self, name):
        self.emit("leader")


def test_a_protocol_names_its_leader_and_its_assumptions(tmp_path):
    faults = ft.Faults().crash(0.05, "leader").crash(0.35, "leader").clock_jump(0.36, 5, 1)
    protocol = ft.Protocol(Usurper, faults=faults, **LINE).assumes("no host is cut off", "cut")
    protocol.invariant("in_turn", lambda e: "early" if e.node == 5 and e.time < 0.5 else None)
    assert not protocol.run().summary["properties"]["in_turn"]["broken_assumption"]
    run = protocol.assumes("clocks do not jump", "clock-jump").run()
    assert [crash["host"] for crash in run.summary["crashes"]] == [2]
    assert "1 fault found no leader" in str(run)
    assert (
        run.summary["properties"]["in_turn"]["broken_assumption"]
        == "clocks do not jump, but clock-jump struck 5 at 0.36 s"
    )


def draw_faults(draw, latest, *, election):
    """Times on a coarse grid, so that faults meet each other and the hosts' timers."""
    faults = ft.Faults()
    for _ in range(draw.randint(1, 5)):
        at = draw.randint(0, 20) * latest / 20
        hosts = draw.choice([draw.randrange(6), "1-3", "0 4", "leader" if election else "domain:1"])
        action, *cells = draw.choice(
            [
                ("crash", hosts),
                ("cut", hosts),
                ("cut-one-way", hosts, 5 if hosts != 5 else 0),
                ("delay", hosts, None, "50ms"),
                ("drop", hosts, None, 0.3),
                ("duplicate", hosts, None, 0.3),
                ("slow", hosts, None, "50ms"),
                ("clock-jump", hosts, None, draw.choice([-0.05, 0.05])),
                ("link-delay", 0, 1, "20ms"),
                ("loss", 1, 2, 0.2),
                ("link-down", 0, 1),
                ("isolate-one",),
                ("bridge",),
                ("rack", 2),
            ]
        )
        when = (at, at + 0.3) if draw.random() < 0.4 else at
        faults.add(when, action, *cells, lasts=draw.choice([None, 0.05, 0.1, 0.5]))
    return faults


@pytest.mark.parametrize("seed", range(1, int(os.environ.get("FT_SCENARIOS", 24)) + 1))
def test_injected_csv_repeats_the_run(tmp_path, seed):
    draw = random.Random(seed)
    options = {"topology": "ring:3", "hosts": 2, "duration": 2, "RngRun": seed, "wanLoss": 0.05}
    churn = {"mttf": "4s", "mttr": "200ms", "domainMttf": "8s", "domainMttr": "300ms"}
    if seed % 4 == 0:
        plain, source = ft.Protocol(Probe, drift=0, **options), "Emit"
    elif seed % 4 == 1:
        plain, source = ft.Consensus(instances=5, **options), "Decide"
    elif seed % 4 == 2:
        plain, source = (
            ft.Federation(detector=draw.choice(["hierarchical", "swim"]), **options),
            "Crash",
        )
    else:
        plain, source, churn = ft.Election("ring:6", duration=2, RngRun=seed), "Standing", {}
    reactions = []

    def react(event):
        if len(reactions) < 4 and (not reactions or draw.random() < 0.2):
            reactions.append(draw_faults(draw, draw.choice([0, 0, 1]), election=seed % 4 == 3))
            return reactions[-1].crash(0, event.node, lasts=0.1)
        return None

    faults = draw_faults(draw, 2, election=seed % 4 == 3).crash(0.5, 0, lasts=0.1)
    plain.replace(faults=faults, **churn).react(source, react).run(out=tmp_path / "first")
    for again in {}, churn:
        plain.run(out=tmp_path / "again", faults=tmp_path / "first/injected.csv", **again)
        for name in "events.csv", "injected.csv":
            assert (tmp_path / "again" / name).read_text() == (
                tmp_path / "first" / name
            ).read_text()
    assert reactions or seed % 4 == 1
