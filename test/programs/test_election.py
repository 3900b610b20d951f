"""ft-election and its companions, judged from their files."""

import csv
import os
import re
import statistics

import pytest

DAEMONS = ["central", "locally-central", "distributed", "synchronous"]
MODELS = [*(f"--daemon={name}" for name in DAEMONS), "--loss=0", "--loss=0.3"]
ALGORITHMS = ["--algorithm=guards", "--algorithm=doubling"]
FULL = "FT_SCENARIOS" in os.environ


def standings(result):
    assert (result.status, result.summary["verdict"]) == (0, "held"), result.stdout
    rows = [row for row in result.events if row["event"] == "leader"]
    return {int(row["node"]): (int(row["subject"]), int(row["value"])) for row in rows}


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("model", MODELS)
def test_the_zoo_ends_as_networkx_says(run, data, model, algorithm):
    with (data / "topology-zoo" / "facts.csv").open() as file:
        graphs = [row for row in csv.DictReader(file) if FULL or row["name"] in ("Ntt", "Rnp")]
    assert graphs
    for facts in graphs:
        path = data / "topology-zoo" / f"{facts['name']}.graphml"
        ends = standings(
            run("ft-election", f"--topology={path}", "--start=corrupt", model, algorithm)
        ).values()
        hops = [distance for leader, distance in ends if leader == int(facts["max_id"])]
        assert len({leader for leader, _ in ends}) == int(facts["components"])
        assert len(hops) == int(facts["max_id_component_size"])
        assert sum(hops) == int(facts["max_id_distance_sum"])


@pytest.mark.parametrize(
    ("name", "nodes", "links"),
    [
        ("Inet_small_toposample.txt", 10, 9),
        ("Inet_toposample.txt", 3037, 4788),
        ("Orbis_toposample.txt", 1423, 2769),
        ("RocketFuel_sample_4755.r0.cch_maps.txt", 12, 12),
        ("RocketFuel_toposample_1239_weights.txt", 315, 972),
    ],
)
def test_the_samples_of_ns3(run, data, name, nodes, links):
    topology = f"--topology={data / 'ns3-topology-read' / name}"
    result = run("ft-election", topology, "--daemon=central")
    assert len(standings(result)) == nodes
    assert result.summary["topology"]["links"] == links


@pytest.mark.parametrize("model", ["--loss=0", "--daemon=central"])
def test_faults_and_values_name_nodes_by_id(run, tmp_path, model):
    (tmp_path / "net.txt").write_text("30 10\n10 20\n20 5000000000\n")
    (tmp_path / "values.csv").write_text("time,node,value\n0,10,7\n0,20,7\n0,30,9\n4s,30,1\n")
    faults = "time,action,target,peer\n2s,corrupt,10\n3s,link-down,20,10\n"
    result = run("ft-election", "--topology=net.txt", "--values=values.csv", model, faults=faults)
    assert standings(result) == {30: (10, 1), 10: (10, 0), 20: (20, 0), 5000000000: (20, 1)}
    assert len(result.summary["episodes"]) == 4
    tree = run("ft-election", "--topology=out/tree.dot", out="again")
    assert standings(tree)[10] == (30, 1)


def test_doubling_and_the_filter_beat_the_count_to_n(run):
    def settle(flag):
        faults = "time,action,target\n1s,crash,63\n"
        result = run("ft-election", "--topology=random:64", "--maxNodes=256", flag, faults=faults)
        assert standings(result)[0][0] == 62
        return result.summary["episodes"][1]["to_leaders"]["time_ns"]

    guards = settle("--algorithm=guards")
    assert 4 * settle("--algorithm=doubling") < guards
    assert 4 * settle("--dropCrashed") < guards


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("model", ["--loss=0", "--daemon=central", "--daemon=synchronous"])
def test_a_node_follows_a_neighbour_chosen_at_random(run, model, algorithm):
    def parent(*flags):
        """Node 1 of a ring of four has 0 and 2 between itself and the leader."""
        result = run("ft-election", "--topology=ring:4", model, algorithm, *flags)
        assert standings(result)[1] == (3, 2)
        return re.search(r"  1 -> (\d)", (result.out / "tree.dot").read_text())[1]

    assert {parent(f"--RngRun={seed}") for seed in range(1, 11)} == {"0", "2"}
    assert (parent("--follow=best"), parent("--follow=worst")) == ("0", "2")


def test_a_daemon_moves_at_random_by_default(run):
    def events(*flags):
        return run("ft-election", "--topology=grid:5x5", "--daemon=synchronous", *flags).events

    assert events() == events("--follow=random") != events("--follow=best")


@pytest.mark.parametrize("flag", ["--hold=35s", "--dropCrashed"])
def test_seeds_vary_the_phase_of_beacons(run, flag):
    """So the mean time to notice a crash does not depend on where in a period it comes."""

    def mean_delay(crash):
        flags = ["--topology=line:2", "--period=10s", "--ns3::ft::ElectionAgent::MinInterval=10ms"]
        faults = f"time,action,target\n{crash},crash,1\n"
        runs = (run("ft-election", *flags, flag, f"--RngRun={n}", faults=faults) for n in range(40))
        delays = [result.summary["episodes"][1]["to_leaders"]["time_ns"] / 1e9 for result in runs]
        assert statistics.stdev(delays) > 1.5
        return statistics.mean(delays)

    assert mean_delay(21) == pytest.approx(mean_delay(26), abs=2.5)


def test_the_same_run_gives_the_same_events(run):
    flags = ["--topology=grid:3x3", "--start=corrupt", "--loss=30%"]
    first = run("ft-election", *flags).events
    assert run("ft-election", *flags).events == first
    assert run("ft-election", *flags, "--RngRun=2").events != first


def test_failures_have_status_2_and_a_witness(run):
    flapping = run(
        "ft-election", "--topology=line:2", "--loss=0.2", "--hold=250ms", "--duration=300s"
    )
    assert flapping.status == 2
    assert "hold time" in flapping.summary["properties"]["closure"]["broken_assumption"]
    printed = run("ft-election-check", "--algorithm=printed", out=None)
    assert printed.status == 2
    assert "2:(6,2) 4:(6,1) 6:(6,0)" in printed.stdout


@pytest.mark.parametrize("flags", [["--duration=10ms"], ["--daemon=adversarial", "--maxMoves=99"]])
def test_a_short_run_is_undecided(run, flags):
    result = run("ft-election", "--topology=line:30", *flags)
    assert (result.status, result.summary["verdict"]) == (0, "undecided")


@pytest.mark.parametrize(
    ("flags", "faults", "message"),
    [
        (["--maxNodes=3"], None, "several leaders"),
        (["--daemon=lazy"], None, "--daemon=lazy"),
        (["--algorithm=bully"], None, "--algorithm=bully"),
        (["--daemon=central", "--loss=0.1"], None, "no packets"),
        (["--hold=1ms"], None, "longer than the period"),
        ([], "time,action,target\n1,crash,99\n", "faults.csv:2: no node has the id 99"),
        (["--daemon=central"], "time,action,target,value\n1,pause,1,1\n", "faults.csv:2: pause"),
    ],
)
def test_bad_input(run, flags, faults, message):
    result = run("ft-election", *flags, faults=faults)
    assert result.status == 1
    assert message in result.stderr


def test_the_study_and_the_tutorial(run):
    study = run("ft-election-study", "--largest=64", "--runs=1", out=None)
    assert study.status == 0
    assert ["line:16", "65519", "65519"] in [line.split()[:3] for line in study.stdout.splitlines()]
    tutorial = run("ft-election-tutorial", out=None)
    assert tutorial.stdout.count(" held\n") == 6
    assert "node 0 has leader 5 at distance 4" in tutorial.stdout
    assert "4 [leader=1, hops=3]" in tutorial.stdout


@pytest.mark.parametrize("model", ["--loss=0", "--daemon=central"])
def test_the_shares_with_the_right_leader_follow_from_the_events(run, model):
    # A daemon's step takes a nanosecond.
    unit = "s" if model == "--loss=0" else "00ns"
    faults = f"time,action,target\n2{unit},crash,4\n5{unit},recover,4\n"
    flags = ["--topology=ring:5", model, f"--duration=8{unit}"]
    result = run("ft-election", *flags, faults=faults)
    leaders, up, before = {}, set(range(5)), 0
    all_right = nodes_right = node_time = 0
    for row in [*result.events, {"time_ns": result.summary["duration_ns"], "event": "end"}]:
        passed, before = int(row["time_ns"]) - before, int(row["time_ns"])
        right = sum(leaders.get(node) == max(up) for node in up)
        all_right += passed * (right == len(up))
        nodes_right += passed * right
        node_time += passed * len(up)
        if row["event"] == "leader":
            leaders[int(row["node"])] = int(row["subject"])
        elif row["event"] in ("crash", "recover"):
            up ^= {int(row["node"])}
    shares = result.summary["metrics"]["right_leader"]
    assert 0.5 < shares["time_share"] < shares["node_time_share"] < 1
    assert shares["time_share"] == pytest.approx(all_right / before)
    assert shares["node_time_share"] == pytest.approx(nodes_right / node_time)
    printed = re.search(r"Right leader: at all nodes ([\d.]+)% of the time", result.stdout)
    assert float(printed[1]) == pytest.approx(100 * shares["time_share"], abs=0.01)
