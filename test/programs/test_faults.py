"""Schedules as users write them, broken assumptions, and the fates of messages."""

import collections
import csv

import pytest

HEADER = "time,action,target,peer,value,for\n"
SMALL = ["--topology=ring:3", "--hosts=3", "--duration=3s"]


def table(result, name):
    with (result.out / name).open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("cell", "hosts"),
    [
        ("0-2 7", "0-2 7"),
        ("7  0 - 2", "0-2 7"),
        ("0..2\t7", "0-2 7"),
        ("0\u20132 7", "0-2 7"),
        ("ALL", "0-119"),
        ("domain:1", "40-79"),
        ("Domain: new york 3", "3 40-79"),
        ("domain:Oslo domain:New York", "0-79"),
        ("one-per-domain", "0 40 80"),
        ("3 100", "3-3 100"),
    ],
)
def test_sets_of_hosts(run, tmp_path, cell, hosts):
    (tmp_path / "sites.csv").write_text("from,to\nOslo,New York\nNew York,Rome\n")
    flags = ["--topology=sites.csv", "--hosts=40", "--detector=none", "--duration=2s"]
    result = run("ft-federation", *flags, faults=f"{HEADER}1,crash,{cell}\n")
    assert [row["target"] for row in table(result, "injected.csv")] == [hosts], result.stderr


def test_a_stored_number_with_a_space_is_still_one_host(run):
    flags = ["--topology=line:2", "--hosts=501", "--detector=none", "--duration=2s"]
    result = run("ft-federation", *flags, faults="time;action;target\n1;crash;1 001\n")
    assert [event["node"] for event in result.events] == ["1001"]


@pytest.mark.parametrize(
    "text",
    [
        "Time (ms);Action;Target;Peer;Value (ms);For (ms)\n1000..1000,0;Clock Jump;1;;-2,5;500\n",
        "for\ttime\taction\ttarget\tvalue\n0.5\t1s .. 1s\tclock_jump\t1\t\u22122.5 ms\n",
    ],
)
def test_the_new_columns_as_people_save_them(run, text):
    (row,) = table(run("ft-federation", *SMALL, faults=text), "injected.csv")
    assert list(row.values()) == ["1s", "clock-jump", "1", "", "'-0.0025s", "0.5s", ""]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,cut,0-9", "unknown host 9"),
        ("1,cut,4-2", "must start with its lower end"),
        ("1,cut,Oslo", "'Oslo' is not the number of a host"),
        ("1,cut,domain:7", "unknown domain 7"),
        ("1,cut,domain:Oslo", "no node of the topology has the id or the label 'Oslo'"),
        ("1,cut,1,1", "its own peer"),
        ("1,crash,leader", "there is no leader here"),
        ("2..1,crash,1", "not a range from an earlier time"),
        ("1,recover,1,,,1s", "recover cannot be undone"),
        ("1,pause,1,,1ms,1s", "pause lasts as long as its value"),
        ("1,crash,1,,,0", "cannot last 0 s"),
        ("1,delay,1,2", "delay needs a value"),
        ("1,delay,1,2,-1s", "negative time"),
        ("1,flapping,1,2,1s", "needs a time in the column 'for'"),
        ("1,flapping,1,2,1ns,1h", "the limit of 1000000"),
        ("1,majorities-ring,0-2", "needs at least 4 hosts"),
        ("1,link-delay,0,0,1ms", "there is no link between 0 and 0"),
    ],
)
def test_bad_rows(run, row, cause):
    result = run("ft-federation", *SMALL, faults=f"{HEADER}{row}\n")
    assert result.status == 1 and "faults.csv:2: " in result.stderr and cause in result.stderr


@pytest.mark.parametrize(
    ("program", "rows", "name", "assumption"),
    [
        ("ft-federation", "1,cut,domain:0\n2,crash,1", "strong_completeness", "nothing passes"),
        ("ft-federation", "1,cut,0,3\n2,crash,1", None, None),
        ("ft-federation", "1,clock-jump,1,,-1s", "strong_accuracy", "clocks do not jump"),
        ("ft-federation --channel=tdma", "1,clock-jump,1,,-1h", None, None),
        ("ft-federation --channel=tdma", "1,clock-jump,1,,1h", None, None),
        ("ft-federation --detector=timeout", "1,cut,0,4", "strong_accuracy", "from host"),
        ("ft-federation --detector=timeout", "1,delay,0,4,9s", "strong_accuracy", "delay struck 0"),
        ("ft-federation --detector=swim", "1,clock-jump,1,,-1h\n1,clock-jump,2,,1h", None, None),
        ("ft-federation --detector=phi", "5,clock-jump,1,,-1h\n5,clock-jump,2,,1d", None, None),
        ("ft-consensus", "0,cut,0-3", "termination", "nothing passes from host"),
        ("ft-election --hold=350ms", "1,slow,1,,1s", "convergence", "needs a hold time"),
    ],
)
def test_a_failure_names_the_assumption_that_a_fault_broke(run, program, rows, name, assumption):
    size = [] if "election" in program else ["--hosts=3"]
    flags = [*program.split(), "--topology=ring:3", *size, "--duration=70s"]
    result = run(*flags, faults=f"{HEADER}{rows}\n")
    assert result.status in (0, 2), result.stderr
    failed = {k: v for k, v in result.summary["properties"].items() if v["verdict"] == "failed"}
    assert all(found["broken_assumption"] for found in failed.values()), failed
    assert name is None or assumption in failed[name]["broken_assumption"]


@pytest.mark.parametrize("lan", ["csma", "switch"])
def test_every_message_has_one_fate(run, lan):
    rows = (
        "1,cut,0,4,,1s\n1,drop,1,,0.5,1s\n2,crash,2,,,1s\n3,loss,0,1,0.5,1s\n4,partition,2,,,2s\n"
    )
    flags = [
        *SMALL[:2],
        f"--lan={lan}",
        "--detector=timeout",
        "--heartbeat=100ms",
        "--wanLoss=0.01",
    ]
    plain = run("ft-federation", *flags, "--duration=7s", faults=HEADER + rows, out="plain")
    result = run("ft-federation", *flags, "--duration=7s", "--fates", faults=HEADER + rows)
    assert result.events == plain.events and not (plain.out / "fates.csv").exists()
    fates = collections.defaultdict(list)
    for row in table(result, "fates.csv"):
        fates[row["sender"], row["number"]].append(row)
    places = collections.defaultdict(set)
    for sent, *ends in fates.values():
        assert sent["fate"] == "sent" and (len(ends) == 1 or int(sent["time_ns"]) > 6.9e9), sent
        for end in ends:
            assert end["receiver"] == sent["receiver"] and end["kind"] == "TimeoutDetector"
            places[end["cause"]].add(end["place"])
    assert places["cut"] == {"host 0", "host 4"} and places["chance"] == {"link 0-1"}
    assert places["receiver-off"] == {"host 2"} and "host 1" not in places["drop"]
    assert {"", "drop", "crossing", "link-down", "no-route"} < places.keys()
    assert result.summary["metrics"]["fates"]["sent"] == len(fates)


@pytest.mark.parametrize("channel", ["csma", "bus", "tdma"])
def test_the_witness_of_a_false_suspicion_lists_the_lost_heartbeats(run, channel):
    result = run("ft-federation", *SMALL, f"--channel={channel}", "--channelLoss=0.05", "--fates")
    suspicion = next(event for event in result.events if event["event"] == "suspect")
    fates = table(result, "fates.csv")
    pair = suspicion["subject"], suspicion["node"]
    before = [row for row in fates if int(row["time_ns"]) <= int(suspicion["time_ns"])]
    lost = [row for row in before if (row["sender"], row["receiver"]) == pair][-1]
    sent = next(r for r in fates if (r["sender"], r["number"]) == (lost["sender"], lost["number"]))
    assert (lost["fate"], lost["kind"]) == ("dropped", "heartbeat")
    time = f"{int(sent['time_ns']) / 1e9:.9f}".rstrip("0")
    witness = result.summary["properties"]["strong_accuracy"]["witness"]
    assert witness.endswith(f" {time} s (chance at host {pair[1]})")
    assert sum(row["fate"] == "delivered" for row in fates) > 200


def test_the_fates_of_beacons(run):
    flags = ["--topology=line:3", "--duration=3s", "--fates"]
    result = run("ft-election", *flags, faults=f"{HEADER}1,cut-one-way,0,1\n")
    drops = {
        (r["sender"], r["receiver"], r["cause"]) for r in table(result, "fates.csv") if r["cause"]
    }
    assert drops == {("0", "1", "cut")} and result.status == 0
