"""ft-consensus, ft-table1 and the tutorial, judged from their files."""

import csv

import pytest

SYNTHETIC = "--detector=ns3::ft::SyntheticDetector"
SMALL = ["--topology=ring:3", "--hosts=3", "--duration=10s"]
ALGORITHMS = ["chandra-toueg", "rotating", "quorum"]


def read_table(result, name):
    with (result.out / name).open(newline="") as file:
        return list(csv.DictReader(file))


def crashes(time, *hosts):
    return "time,action,target\n" + "".join(f"{time},crash,{host}\n" for host in hosts)


def last_decision_ms(result):
    return result.summary["metrics"]["consensus"]["last_decision"]["max_ns"] / 1e6


def test_table1_gives_4d_and_d_plus_3(run):
    result = run("ft-table1", "--delays=1,5,10,2.5,50,333", "--trials=1")
    assert result.status == 0
    assert "reconstruction" in result.stdout
    rows = read_table(result, "table1.csv")
    assert len(rows) == 12
    assert [row["paper_ms"] for row in rows if row["paper_ms"]] == ["4", "20", "40", "4", "8", "13"]
    for number, row in enumerate(rows):
        d = float(row["coordinator_delay_ms"])
        expected = {"perfect": 4 * d, "mistaken": d + 3}[row["detector"]]
        assert float(row["consensus_ms"]) == pytest.approx(expected, abs=0.1)
        times = [int(e["time_ns"]) for e in result.events if e["subject"] == str(number)]
        assert (max(times) - min(times)) / 1e6 == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize(
    ("delays", "last", "second"),
    [
        ("1,5,10", "gives all six values", "gives 4 of the 6 measured"),
        ("5,5,5", "gives 2 of the 2 measured", "gives 1 of the 2 measured"),
        ("2,3,4", "none of the paper's delays", "none of the paper's delays"),
    ],
)
def test_table1_claims_only_what_it_measured(run, delays, last, second):
    lines = run("ft-table1", f"--delays={delays}", "--trials=1").stdout.splitlines()
    readings = [line for line in lines if "  waiting       mistaken" in line]
    assert "footnote 3" in readings[0] and readings[0].endswith(second)
    assert "all three" in readings[1] and readings[1].endswith(last)
    assert any("all six" in line for line in lines) == ("all six" in last)


def test_table1_compares_the_variants(run):
    rows = read_table(run("ft-table1", "--delays=10", "--trials=40"), "variants.csv")
    times = {
        (row["algorithm"], row["detector"]): (
            float(row["second_decision_ms"]),
            float(row["last_decision_ms"]),
        )
        for row in rows
    }
    for algorithm, expected in {
        "as published": (24, 30),
        "waiting adaptive": (4, 13),
        "rotating": (12, 21),
        "quorum t=2": (11, 20),
        "quorum t=1 adaptive": (2, 10),
    }.items():
        assert times[algorithm, "perfect"] == pytest.approx(expected, abs=0.1)
    assert 24 < times["waiting", "random phase"][0] < 39


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_event_log_shows_consensus_under_loss_and_crashes(run, algorithm):
    flags = [*SMALL, f"--algorithm={algorithm}", "--wanLoss=0.3", "--instances=3", "--adaptive"]
    result = run("ft-consensus", *flags, faults=crashes("1.001s", 0, 4))
    assert result.status == 0
    assert result.summary["verdict"] == "held"
    for instance in "012":
        events = [e for e in result.events if e["subject"] == instance]
        proposals = [e["value"] for e in events if e["event"] == "propose"]
        decisions = [e for e in events if e["event"] == "decide"]
        assert len(set(proposals)) == len(proposals)
        assert sorted(int(e["node"]) for e in decisions) == [1, 2, 3, 5, 6, 7, 8]
        (value,) = {e["value"] for e in decisions}
        assert value in proposals
    again = run("ft-consensus", *flags, faults=crashes("1.001s", 0, 4), out="again")
    assert again.events == result.events


def test_without_a_majority_chandra_toueg_is_safe_and_says_why_it_cannot_end(run):
    flags = ["--topology=line:1", "--hosts=5", "--duration=5s"]
    result = run("ft-consensus", *flags, faults=crashes("0.5s", 0, 1, 2))
    assert result.status == 2
    assert "a majority of the 5 hosts stays up, but 2 have" in result.stdout
    failed = [n for n, p in result.summary["properties"].items() if p["verdict"] != "held"]
    assert failed == ["termination"]
    assert not [e for e in result.events if e["event"] == "decide"]
    quorum = run("ft-consensus", *flags, "--algorithm=quorum", faults=crashes("0.5s", 0, 1, 2, 4))
    assert quorum.summary["verdict"] == "held"


def test_a_lasting_partition_is_named(run):
    faults = "time,action,target\n0.5s,partition,1\n"
    result = run("ft-consensus", "--topology=ring:3", "--hosts=1", faults=faults)
    assert result.status == 2
    assert "nothing passes between domains 1 and 0" in result.stdout


@pytest.mark.parametrize("flag", ["--duration=0.5s", "--duration=1.001s", "--instances=100000"])
def test_a_run_that_ends_too_early_is_undecided(run, flag):
    result = run("ft-consensus", *SMALL, "--duration=2s", flag)
    assert result.status == 0
    assert result.summary["properties"]["termination"]["verdict"] == "undecided"


def test_a_weak_detector_is_refused_unless_it_is_to_be_studied(run, tmp_path):
    (tmp_path / "mistakes.csv").write_text("time,observer,subject,length\n1s,1,0,1s\n")
    flags = ["--topology=line:2", "--hosts=1", SYNTHETIC, "--mistakes=mistakes.csv"]
    assert run("ft-consensus", *flags).summary["verdict"] == "held"
    refused = run("ft-consensus", *flags, "--algorithm=rotating")
    assert refused.status == 1
    assert "needs a perfect detector" in refused.stderr
    (tmp_path / "mistakes.csv").write_text("time,observer,subject,length\n1,1,0,1\n1,0,1,1\n")
    studied = run("ft-consensus", *flags, "--algorithm=rotating", "--allowWeakDetector")
    agreement = studied.summary["properties"]["uniform_agreement"]
    assert (studied.status, agreement["verdict"], agreement["promised"]) == (0, "failed", False)
    assert "makes no mistakes" in agreement["broken_assumption"]


def test_more_crashes_than_quorum_bears_are_named(run):
    faults = "time,action,target\n0.9s,partition,0\n1.5s,crash,0\n2s,heal,0\n"
    flags = ["--topology=line:2", "--hosts=1", SYNTHETIC, "--algorithm=quorum"]
    assert run("ft-consensus", *flags, faults=faults).status == 0
    result = run("ft-consensus", *flags, "--crashesBorne=0", faults=faults)
    assert result.status == 2
    assert "the algorithm bears 0 crashes in an instance, but this one had 1" in result.stdout


@pytest.mark.parametrize("flag", ["--slowHosts=0:45ms", "--slowLinks=0-1:50ms", "--rtt=rtt.csv"])
def test_slow_hosts_and_links_take_their_time(run, tmp_path, flag):
    (tmp_path / "rtt.csv").write_text(",here,there\nhere,1,98\nthere,102,1\n")
    topology = [] if "--rtt" in flag else ["--topology=line:2"]
    result = run("ft-consensus", *topology, "--hosts=1", "--duration=2s", flag)
    assert last_decision_ms(result) == pytest.approx(4 * 50, abs=0.5)


def test_one_domain_runs_on_its_own_detector(run):
    faults = "time,action,target\n0.1s,partition,1\n0.5s,crash,3\n4s,heal,1\n"
    result = run("ft-consensus", *SMALL, "--domain=1", "--algorithm=quorum", faults=faults)
    assert [e["node"] for e in result.events if e["event"] == "decide"] in (["4", "5"], ["5", "4"])
    assert last_decision_ms(result) < 1


def test_the_adaptive_order_helps_between_real_regions(run, data):
    flags = [f"--rtt={data / 'rtt' / 'aws.csv'}", "--hosts=1", "--instances=9", "--interval=1s"]
    medians = []
    for extra in ([], ["--adaptive"]):
        summary = run("ft-consensus", *flags, "--duration=12s", *extra).summary
        assert (summary["verdict"], summary["topology"]["hosts"]) == ("held", 21)
        medians.append(summary["metrics"]["consensus"]["majority_decision"]["p50_ns"])
    assert medians[1] < medians[0] / 1.5


@pytest.mark.parametrize(
    ("program", "flag", "cause"),
    [
        ("ft-consensus", "--algorithm=paxos", "not chandra-toueg, rotating or quorum"),
        ("ft-consensus", "--instances=0", "1"),
        ("ft-consensus", "--crashesBorne=1", "has no attribute"),
        ("ft-consensus", "--domain=6", "unknown domain 6"),
        ("ft-consensus", "--slowHosts=48:1ms", "unknown host 48"),
        ("ft-consensus", "--slowHosts=3", "is not like 0:10ms"),
        ("ft-consensus", "--slowLinks=0-3:1ms", "no link between 0 and 3"),
        ("ft-consensus", "--rtt=missing.csv", "missing.csv"),
        ("ft-consensus", "--mistakes=missing.csv", "missing.csv"),
        ("ft-table1", "--delays=1,-5", "-5"),
        ("ft-table1", "--delays=0", "is not a delay"),
    ],
)
def test_bad_input_names_the_flag_and_the_cause(run, program, flag, cause):
    result = run(program, flag)
    assert result.status == 1
    assert flag.split("=")[0] in result.stderr
    assert cause in result.stderr
    assert not (result.out / "summary.json").exists()


def test_the_tutorial_decides_three_values(run):
    result = run("ft-own-consensus", out=None)
    assert result.status == 0
    assert result.stdout.count("host 5 decides") == 3


def test_a_partition_delays_only_the_minority(run):
    """Domain 0, with the first coordinator, is cut off from before the proposals until 10 s."""
    faults = "time,action,target\n0.5s,partition,0\n10s,heal,0\n"
    flags = ["--topology=ring:3", "--hosts=3", "--partitionable", "--duration=20s"]
    result = run("ft-consensus", *flags, faults=faults)
    decisions = {int(e["node"]): e for e in result.events if e["event"] == "decide"}
    assert (result.status, result.summary["verdict"]) == (0, "held")
    assert len({decision["value"] for decision in decisions.values()}) == 1
    assert [int(decisions[host]["time_ns"]) > 10e9 for host in range(9)] == [True] * 3 + [False] * 6

    inside = run("ft-consensus", *flags, "--domain=0", "--algorithm=quorum", faults=faults)
    assert inside.status == 0 and last_decision_ms(inside) < 1
    refused = run("ft-consensus", *flags, "--algorithm=quorum")
    assert refused.status == 1 and "perfect" in refused.stderr
