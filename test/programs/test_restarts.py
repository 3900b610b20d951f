"""Consensus through restarts, judged from events.csv, and what a failed run says of itself."""

import re
from collections import defaultdict

import pytest

HEADER = "time,action,target\n"
SHORT_LIFE = HEADER + "0.51s,crash,0\n0.52s,recover,0\n0.55s,crash,0\n"
FORGOTTEN_LIFE = HEADER + (
    "0.2,crash,3\n0.5,recover,3\n0.52,partition,1\n0.7,crash,2\n0.7,crash,3\n0.8,recover,2\n"
    "0.9,heal,1\n"
)
RESTART_BESIDE_A_PARTITION = HEADER + "1.5,partition,2\n2,crash,0\n2.2,recover,0\n4,heal,2\n"
RING = ("--topology=ring:3", "--hosts=2")
# The schedules were found with the heartbeats at these instants; other seeds move them.
PHASES = ["--ns3::ft::Federation::RandomPhases=false", "--RngRun=1", "--RngRun=2"]


def decisions(result):
    """The instances that each incarnation decided, and the incarnations that are up at the end."""
    decided, lives = defaultdict(list), defaultdict(int)
    up = dict.fromkeys(map(str, range(result.summary["topology"]["hosts"])), True)
    for row in result.events:
        if row["event"] == "decide":
            decided[row["node"], lives[row["node"]]].append(int(row["subject"]))
        elif row["event"] in ("crash", "recover"):
            up[row["node"]] = row["event"] == "recover"
            lives[row["node"]] = int(row["value"])
    return decided, [(host, lives[host]) for host in up if up[host]]


def check_all_decide(result, instances):
    assert result.status == 0
    assert result.summary["properties"]["termination"]["verdict"] == "held"
    decided, alive = decisions(result)
    for (_, incarnation), own in decided.items():
        first = own[0] if incarnation > 0 else 0
        assert own == list(range(first, first + len(own)))
    assert {decided[life][-1] for life in alive} == {instances - 1}


@pytest.mark.parametrize("phase", PHASES)
@pytest.mark.parametrize("algorithm", ["chandra-toueg", "rotating", "quorum"])
@pytest.mark.parametrize(
    ("faults", "instances"),
    [(SHORT_LIFE, 1), (FORGOTTEN_LIFE, 2), (RESTART_BESIDE_A_PARTITION, 40)],
    ids=["short life", "forgotten life", "restart beside a partition"],
)
def test_every_live_host_decides(run, faults, instances, algorithm, phase):
    flags = [f"--algorithm={algorithm}", f"--instances={instances}", "--interval=0.1", phase]
    result = run("ft-consensus", *RING, *flags, "--duration=10s", faults=faults)
    check_all_decide(result, instances)


@pytest.mark.parametrize("phase", PHASES)
def test_what_was_queued_for_an_earlier_incarnation_leaves_no_gap(run, phase):
    faults = HEADER + (
        "1.330911485,partition,1\n2.496320226,device-crash,3\n2.496321226,recover,3\n"
        "2.738153704,crash,4\n2.91633454,crash,4\n2.91633454,recover,4\n3.330911485,heal,1\n"
        "5.738153704,recover,4\n10.038153704,recover,3\n10.038153704,recover,4\n"
    )
    flags = (
        "--topology=line:2 --hosts=4,1 --RngRun=99 --algorithm=quorum --channel=bus --replicas=5 "
        "--wanJitter=400ms --mttf=15 --mttr=1.5 --ns3::ft::Churn::Until=3s --instances=60 "
        "--proposeAt=1.330911485 --interval=0.3 --valueBytes=3000 --duration=76.038"
    )
    check_all_decide(run("ft-consensus", *flags.split(), phase, faults=faults), 60)


def test_the_witness_tells_a_forgotten_decision_from_none(run):
    faults = HEADER + "".join(f"1.5,crash,{host}\n2,recover,{host}\n" for host in range(3))
    flags = ["--topology=ring:3", "--hosts=1", "--detector=timeout", "--duration=10s"]
    termination = run("ft-consensus", *flags, faults=faults).summary["properties"]["termination"]
    assert "host 0 decided instance 0 before its restart at 2 s" in termination["witness"]
    assert termination["broken_assumption"].startswith("a majority")


def test_a_disagreement_has_both_values_its_own_cause_and_its_messages(run):
    flags = (
        "--topology=ring:3 --hosts=1 --algorithm=rotating --allowWeakDetector --detector=timeout "
        "--heartbeat=100ms --timeout=150ms --wanLoss=0.2 --instances=100 --interval=200ms "
        "--duration=25s"
    )
    for seed in range(1, 20):
        result = run("ft-consensus", *flags.split(), f"--RngRun={seed}")
        values = {}
        differing = [
            row
            for row in result.events
            if row["event"] == "decide"
            and values.setdefault(row["subject"], row["value"]) != row["value"]
        ]
        if differing:
            break
    second = differing[0]
    instance = int(second["subject"])
    witness = result.summary["properties"]["uniform_agreement"]["witness"]
    assert f"'{second['value']}' in instance {instance} " in witness
    assert f"'{values[second['subject']]}'" in witness

    cause = re.search(r"at (\S+) s host (\d) suspected host (\d).* at (\S+) s it went on", witness)
    began, acted = (round(float(cause[k]) * 1e9) for k in (1, 4))
    opinions = [
        (int(row["time_ns"]), row["event"])
        for row in result.events
        if (row["node"], row["subject"]) == (cause[2], cause[3])
        and row["event"] in ("suspect", "trust")
        and int(row["time_ns"]) <= acted
    ]
    assert opinions[-1] == (began, "suspect")
    start = 1e9 + 2e8 * instance
    assert start <= acted <= int(second["time_ns"])

    assert instance > 0
    assert result.summary["messages"]["instance"] == instance
    first_message = (result.out / "messages.csv").read_text().splitlines()[1]
    assert start <= int(first_message.partition(",")[0]) <= acted
