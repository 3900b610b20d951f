"""Consensus among chosen hosts, judged from the raw events."""

import csv
import random

import pytest

ALGORITHMS = ["chandra-toueg", "rotating", "quorum"]
REGIONS = ["--topology=mesh:5", "--hosts=3", "--lan=switch", "--duration=5s"]
FIRSTS = [*REGIONS, "--members=one-per-domain"]


def crashes(time, *hosts):
    return "time,action,target\n" + "".join(f"{time},crash,{host}\n" for host in hosts)


def hosts_that(result, event):
    return {int(e["node"]) for e in result.events if e["event"] == event}


@pytest.mark.parametrize(
    ("members", "hosts"),
    [
        ("one-per-domain", {0, 3, 6, 9, 12}),
        ("13 2-3 domain:2 7", {2, 3, 6, 7, 8, 13}),
        ("14,1,5", {1, 5, 14}),
        ("4", {4}),
    ],
)
def test_only_the_members_take_part(run, members, hosts):
    result = run("ft-consensus", *REGIONS, f"--members={members}", "--adaptive", "--instances=3")
    assert result.status == 0
    assert hosts_that(result, "propose") == hosts_that(result, "decide") == hosts
    assert result.summary["metrics"]["consensus"]["hosts"] == len(hosts)
    with (result.out / "messages.csv").open(newline="") as file:
        talkers = {int(row[end]) for row in csv.DictReader(file) for end in ("sender", "receiver")}
    assert talkers == (hosts if len(hosts) > 1 else set())


@pytest.mark.parametrize("algorithm", ["rotating", "quorum"])
def test_the_last_member_decides_because_the_others_domains_report_them(run, algorithm):
    result = run("ft-consensus", *FIRSTS, f"--algorithm={algorithm}", faults=crashes(1, 0, 3, 6, 9))
    assert result.status == 0 and hosts_that(result, "decide") == {12}


def test_a_majority_is_one_of_the_members(run):
    others = [host for host in range(15) if host % 3 == 1]
    borne = run("ft-consensus", *FIRSTS, faults=crashes(0.9, 0, 3, *others))
    assert borne.status == 0 and hosts_that(borne, "decide") == {6, 9, 12}

    lost = run("ft-consensus", *FIRSTS, faults=crashes(0.9, 0, 3, 6))
    assert lost.status == 2 and not hosts_that(lost, "decide")
    assert "a majority of the 5 hosts stays up, but 2 have" in lost.stdout


def test_a_disagreement_among_members_is_caught(run, tmp_path):
    (tmp_path / "mistakes.csv").write_text("time,observer,subject,length\n0.9,8,2,1\n0.9,2,8,1\n")
    flags = ["--members=2 8", "--algorithm=quorum", "--allowWeakDetector", "--detector=synthetic"]
    result = run("ft-consensus", *REGIONS, *flags, "--mistakes=mistakes.csv")
    assert {e["value"] for e in result.events if e["event"] == "decide"} == {"h2-i0", "h8-i0"}
    assert "host 8 suspected host 2" in result.stdout or "host 2 suspected host 8" in result.stdout


@pytest.mark.parametrize("seed", range(9))
def test_members_agree_through_crashes_and_restarts(run, seed):
    draw = random.Random(seed)
    members = draw.sample(range(15), 5)
    rows = ["time,action,target"]
    for turn, host in enumerate(draw.sample(members, 2) + draw.sample(range(15), 2)):
        start = 1 + 2 * turn + draw.random() / 2
        rows += [
            f"{start:.4f},crash,{host}",
            f"{start + draw.uniform(0.01, 0.5):.4f},recover,{host}",
        ]
    flags = ["--topology=ring:6", "--hosts=3,3,0,3,3,3", "--wanLoss=0.05", "--duration=14s"]
    flags += ["--instances=50", "--interval=200ms", f"--algorithm={ALGORITHMS[seed % 3]}"]
    flags += [f"--members={','.join(map(str, members))}", f"--RngRun={seed + 1}"]
    result = run("ft-consensus", *flags, faults="\n".join(rows) + "\n")
    assert result.status == 0, result.stdout
    decisions = [e for e in result.events if e["event"] == "decide"]
    assert len({(e["subject"], e["value"]) for e in decisions}) == 50
    assert {int(e["node"]) for e in decisions if e["subject"] == "49"} == set(members)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--members=0 15"], "15"),
        (["--members=domain:Oslo"], "Oslo"),
        (["--members=leader"], "lead"),
        (["--members=,"], "--members"),
        (["--members=0 3", "--domain=1"], "give one of them"),
        (["--members=0 3", "--slowHosts=1:1ms"], "the group is 2 of the hosts 0 to 3"),
    ],
)
def test_bad_members_are_refused(run, flags, message):
    result = run("ft-consensus", *REGIONS, *flags)
    assert result.status == 1 and message in result.stderr
