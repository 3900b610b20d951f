"""The Python package: the same runs as the programs, and an interpreter that survives."""

import gc
import os
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from conftest import LIBRARY, ROOT
from processes import children
from python_package import ENVIRONMENT, ft

FAULTS = "time,action,target,peer,value\n1s,crash,1\n1.5s,loss,0,1,0.5\n2s,recover,1\n"
WEIBULL = "ns3::WeibullRandomVariable[Scale=20|Shape=0.7]"
CASES = [
    ("federation", {"topology": "random:5", "hosts": 3, "wanLoss": 0.2, "RngRun": 7}),
    ("federation", {"topology": "ring:3", "hosts": 3, "channel": "tdma"}),
    ("federation", {"topology": "ring:3", "detector": "swim", "hosts": 2, "RngSeed": 5}),
    ("federation", {"topology": "line:2", "mttr": "1s", "ns3::ft::Churn::TimeToFailure": WEIBULL}),
    ("consensus", {"topology": "ring:3", "hosts": 2, "instances": 3, "wanJitter": "5ms"}),
    ("election", {"topology": "grid:3x3", "start": "corrupt", "loss": 0.1}),
]


def small(**options):
    return ft.Federation("ring:3", hosts=2, duration=4).replace(**options)


def events_of(result):
    return (result.folder / "events.csv").read_bytes()


def test_runs_equal_the_programs_in_any_order_and_from_threads(run, tmp_path):
    experiments, expected = [], []
    for program, options in CASES:
        flags = [f"--{name}={value}" for name, value in options.items()]
        done = run(f"ft-{program}", *flags, "--duration=4s", faults=FAULTS)
        expected.append(((done.out / "events.csv").read_bytes(), done.stdout.rstrip()))
        kind = getattr(ft, program.title())
        experiments.append(kind(duration=4, faults=tmp_path / "faults.csv", **options))

    def outcome(experiment):
        result = experiment.run()
        return events_of(result), str(result)

    assert all(events.count(b"\n") > 5 for events, _ in expected)
    assert [outcome(experiment) for experiment in experiments] == expected
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(outcome, experiments[::-1])) == expected[::-1]


def test_an_election_under_a_daemon_equals_the_program(run):
    done = run("ft-election", "--daemon=distributed", "--start=corrupt")
    result = ft.Election(daemon="distributed", start="corrupt").run()
    assert events_of(result) == (done.out / "events.csv").read_bytes()


def test_settings_do_not_reach_the_next_run():
    before = small().run().summary["settings"]
    changed = small(rng_run=9, heartbeat=timedelta(milliseconds=50)).set("Wan::Loss", 0.25).run()
    assert changed.summary["run"] == 9
    assert changed.summary["settings"]["ns3::ft::Wan::Loss"] == "0.25"
    assert changed.summary["settings"]["ns3::ft::DomainDetector::Period"] == "50ms"
    after = small().run().summary["settings"]
    assert before | {"--out": ""} == after | {"--out": ""}


def test_every_form_of_faults_gives_the_same_run(tmp_path):
    (tmp_path / "faults.csv").write_text(FAULTS)
    rows = [(1, "crash", 1), ("1500ms", "loss", 0, 1, "50%"), (np.float64(2), "recover", 1)]
    forms = [
        rows,
        iter(rows),
        pd.read_csv(tmp_path / "faults.csv").rename(columns=str.upper),
        [dict(zip(["time", "action", "target", "peer", "value"], r, strict=False)) for r in rows],
        ft.Faults()
        .crash(np.timedelta64(10**9, "ns"), 1)
        .loss(pd.Timedelta("1.5s"), 0, 1, 0.5)
        .recover(2, np.int64(1)),
    ]
    expected = events_of(small(faults=tmp_path / "faults.csv").run())
    for form in forms:
        experiment = small(faults=form)
        assert events_of(experiment.run()) == events_of(experiment.run()) == expected


def test_an_empty_schedule_is_no_fault():
    assert small(faults=ft.Faults()).react("Active", lambda event: []).run().crashes.empty


def test_a_graph_brings_names_delays_and_coordinates():
    graph = nx.Graph()
    graph.add_node('a "<&>\nb', lat=0, lon=0, colour=[1, 2], note=None)
    graph.add_node(("rack", 1), latitude=0, longitude=90)
    graph.add_edge('a "<&>\nb', ("rack", 1))
    graph.add_edge(("rack", 1), "Zürich", delay=timedelta(milliseconds=200))
    experiment = ft.Federation(graph, hosts=2, duration=4, faults=[(1, "crash", 1)])
    seen = experiment.run().events.query("event == 'suspect'").set_index("node").time_ns / 1e6
    assert seen[2] - seen[0] == pytest.approx(50, abs=1), "a quarter of the equator, in fibre"
    assert seen[4] - seen[2] == pytest.approx(200, abs=1)
    assert experiment.number_of("Zürich") == 2

    cut = ft.Faults().crash(1, 1).link_down(0.5, ("rack", 1), "Zürich")
    assert set(experiment.run(faults=cut).events.query("event == 'suspect'").node) == {0, 2, 3}


def test_numeric_names_go_before_positions():
    graph = nx.path_graph([2, 0, 1])
    faults = ft.Faults().partition(0.5, 1).crash(1, 1)
    events = ft.Federation(graph, hosts=2, duration=3, faults=faults).run().events
    assert set(events.query("event == 'suspect'").node) == {0, 2, 3}


@pytest.mark.parametrize("names, leader", [([7, 100, 3], 7), (["x", "y", "z"], 0)])
def test_an_election_names_its_nodes(names, leader):
    election = ft.Election(nx.cycle_graph(names), faults=[(1, "crash", names[1])])
    result = election.run(values=pd.DataFrame({"node": [names[0]], "value": [5]}))
    assert result.verdict == "held"
    assert set(result.events.query("event == 'crash'").node) == {election.number_of(names[1])}
    assert set(result.tree.leader) == {leader}


def test_a_topology_read_into_networkx_runs_as_its_file(data):
    path = next(data.rglob("Geant2012.g*ml"))
    experiment = ft.Federation(hosts=2, duration=2, faults=[(1, "crash", 1)])
    expected = events_of(experiment.run(topology=path))
    assert events_of(experiment.run(topology=ft.read_topology(path))) == expected


def test_consensus_takes_a_matrix_and_a_dict():
    sites = ["a", "b", "c"]
    rtt = pd.DataFrame(100 - 100 * np.eye(3), index=sites, columns=sites)
    consensus = ft.Consensus(rtt=rtt, hosts=1, duration=5)
    plain = consensus.run().metrics["consensus.last_decision.mean_ns"]
    slowed = consensus.run(slow_hosts={0: "300ms"}).metrics["consensus.last_decision.mean_ns"]
    assert 100e6 <= plain < 250e6 and slowed > plain + 300e6


def test_callbacks_see_what_the_log_holds_and_change_nothing():
    experiment, seen = small(faults=ft.Faults().crash(1, 1).recover(2, 1)), []
    expected = events_of(experiment.run())
    for source in "Suspect", "Trust":
        experiment.on(source, lambda e, s=source: seen.append((e.time_ns, e.node, s.lower())))
    result = experiment.react("Port::Sent", lambda event: None).run()
    assert events_of(result) == expected
    logged = result.events.query("event in ('suspect', 'trust')")
    assert seen == list(logged[["time_ns", "node", "event"]].itertuples(index=False, name=None))
    assert len(seen) == 10


def test_every_trace_source_of_the_module_fires():
    faults = ft.Faults().crash(1, 0).recover(2, 0).pause(3, 2, "1ms")
    experiments = [
        ft.Consensus("ring:3", hosts=2, duration=4, faults=faults, channel="csma,tdma"),
        small(detector="chen", faults=faults),
        ft.Election("ring:4"),
        ft.Protocol("counter", "ring:3", hosts=1, duration=1, load=LIBRARY),
        small(detector="swim", duration=20, faults=ft.Faults().pause(1, 0, 8)),
    ]
    sources = ft.trace_sources()
    declared = {
        name
        for path in (ROOT / "model").rglob("*.cc")
        for name in re.findall(r'AddTraceSource\(\s*"(\w+)"', path.read_text())
    }
    assert declared - {name.split("::")[-1] for name in sources.index} == {"Change"}
    ours = sources[sources.index.str.contains("::ft::(?!.*Again)")]
    for source, fields in ours.fields.items():
        events = []
        kinds = {"Rival": 1, "Election": 2, "Process": 3, "Swim": 4}
        which = next((index for kind, index in kinds.items() if kind in source), 0)
        experiments[which].replace().on(source, events.append).run()
        assert events and list(vars(events[0])) == fields, source


def test_a_reaction_crashes_the_first_host_that_decides():
    deciders = []

    def crash_first(event):
        deciders.append(event)
        return ft.Faults().crash("1us", event.node) if len(deciders) == 1 else None

    result = ft.Consensus("ring:3", hosts=2, duration=4).react("Decide", crash_first).run()
    assert result.verdict == "held"
    assert result.crashes[["host", "time_ns"]].values.tolist() == [
        [deciders[0].node, deciders[0].time_ns + 1000]
    ]


def test_a_number_from_the_package_is_never_taken_for_a_name():
    election = ft.Election(nx.Graph([(0, "x"), ("x", 1), (1, "y")]))
    by_number = election.run(faults=[(1, "crash", election.number_of("x"))])
    reacted = election.react("Standing", lambda e: [(0, "crash", e.node)] if e.node == 1 else None)
    for result in by_number, reacted.run():
        assert list(result.events.query("event == 'crash'").node) == [1]
    consensus = ft.Consensus(nx.cycle_graph([1, 2, 3]), hosts=2, domain=1, duration=2).run()
    assert set(consensus.events.query("event == 'decide'").node) == {0, 1}


def test_an_attribute_is_never_overridden_in_silence():
    with pytest.raises(ft.InputError, match="set the same thing"):
        small(wan_loss=0).set("Wan::Loss", 0.9).run()
    result = ft.Election("ring:4").set("Election::Algorithm", "doubling").run()
    assert "Algorithm doubling" in str(result)


def test_a_reaction_deposes_a_leader():
    def depose(event):
        return [(0, "crash", 3)] if (event.node, event.leader) == (1, 3) else None

    result = ft.Election("ring:4").react("Standing", depose).run()
    assert result.verdict == "held" and set(result.tree.leader) == {2}


@pytest.mark.parametrize("attach", ["on", "react"])
def test_an_exception_in_a_callback_ends_the_run_and_keeps_the_last(attach, tmp_path):
    experiment = small(faults=[(1, "crash", 1)])
    expected = events_of(experiment.run(tmp_path))
    getattr(experiment, attach)("Port::Sent", lambda event: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        experiment.run(tmp_path, duration="1d")
    assert events_of(ft.Result(tmp_path)) == expected
    assert not children(os.getpid())


def test_a_callback_may_start_another_run():
    inner, results = small(faults=[(1, "crash", 1)]), []
    outer = inner.replace().react("Crash", lambda event: results.append(inner.run())).run()
    assert events_of(results[0]) == events_of(outer)


def test_ctrl_c_ends_the_run():
    main = threading.main_thread().ident
    timer = threading.Timer(0.3, signal.pthread_kill, [main, signal.SIGINT])
    # A shell ignores the signal for what it starts in the background.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        small(duration="100d").run()
    signal.signal(signal.SIGINT, previous)
    assert not children(os.getpid())


def test_a_run_that_dies_raises():
    def kill(event):
        os.kill(*children(os.getpid()), signal.SIGKILL)

    with pytest.raises(ft.SimulationError, match="Killed"):
        small(faults=[(1, "crash", 1)]).react("Crash", kill).run()


def test_an_abort_inside_ns3_raises_with_its_words():
    experiment = small(SimulatorImplementationType="ns3::RealtimeSimulatorImpl")
    experiment.set("ns3::RealtimeSimulatorImpl::SynchronizationMode", "HardLimit")
    with pytest.raises(ft.SimulationError, match=r"Aborted.*real-time limit"):
        experiment.set("ns3::RealtimeSimulatorImpl::HardLimit", 0).run()


@pytest.mark.parametrize(
    "name, value, message",
    [
        ("wan_los", 1, "nearest are wanLoss"),
        ("hosts", -1, "--hosts=-1"),
        ("hosts", object(), "hosts: a object is not"),
        ("duration", float("nan"), "not a time"),
        ("topology", "a\0b", "zero byte"),
        ("topology", "\udcff.gml", "no such file"),
        ("topology", 5, "not a file, a generator or a networkx graph"),
        ("topology", nx.Graph(), "no nodes"),
        ("topology", nx.Graph([(1, "1")]), "node '1': a second node"),
        ("topology", nx.Graph([(0, 1, {"delay": -1})]), "edge 0 to 1: delay"),
        ("faults", [(1, "crash", 0), (1, "crash", 99)], "faults, row 1: unknown host 99"),
        ("faults", [(1, "explode", 0)], "faults, row 0: unknown action"),
        ("faults", [(1, "heal", "Paris")], "row 0: target: there is no node 'Paris'"),
        ("faults", [1, "crash", 0], "row 0: 1 is not"),
        ("faults", pd.DataFrame({"when": [1], "action": "crash", "target": 0}), "has no time"),
        ("RngSeed", 0, "not between 1 and"),
        ("SchedulerType", "ns3::Node", "derives from ns3::Scheduler"),
        ("SimulatorImplementationType", "x", "derives from ns3::SimulatorImpl"),
        ("ChecksumEnabled", "x", "not a value"),
        ("Wan::Los", 1, "no attribute 'Los'"),
        ("Wan::Jitter", "3 weeks", "not a time"),
        ("FederatedNetwork::WanRate", "fast", "DataRate"),
        ("Churn::TimeToFailure", "ns3::UniformRandomVariable[Min=1", "does not end with"),
        ("Churn::TimeToFailure", "ns3::UniformRandomVariable[Min=x]", "Min: 'x'"),
        ("Churn::TimeToFailure", "ns3::UniformRandomVariable[Min]", "Name=value"),
        ("Churn::TimeToFailure", "ns3::EmpiricalRandomVariable", "table of values"),
        ("ns3::Ipv4L3Protocol::InterfaceList", "x", "cannot read"),
    ],
)
def test_bad_input_raises(name, value, message):
    with pytest.raises(ft.InputError, match=message):
        small().set(name, value).run()


@pytest.mark.parametrize(
    "attempt, message",
    [
        (lambda: small().on("Suspected", print), "nearest are Suspect"),
        (lambda: small().on("Tx", print), "may be any of"),
        (lambda: small().on("Crash", 5), "cannot be called"),
        (lambda: small().on("Decide", print).run(), "no node of this run"),
        (lambda: ft.Election(daemon="central").on("Standing", print).run(), "under --daemon"),
        (
            lambda: small().react("Active", lambda event: [(0, "crash", 99)]).run(),
            "callback's faults, row 0: unknown host",
        ),
    ],
)
def test_a_bad_callback_raises(attempt, message):
    with pytest.raises(ft.InputError, match=message):
        attempt()


def test_a_temporary_folder_lives_as_long_as_its_result():
    result = small().run()
    folder = result.folder
    assert result.events.empty and folder.exists()
    del result
    gc.collect()
    assert not folder.exists()


def test_the_program_repeats_a_run_from_its_summary(run, tmp_path):
    result = small(topology=nx.star_graph("abc"), faults=[(1, "crash", 1)]).run(tmp_path / "py")
    settings = result.summary["settings"]
    flags = [f"{name}={settings[name]}" for name in ("--topology", "--faults", "--hosts")]
    done = run("ft-federation", *flags, "--duration=4")
    assert (done.out / "events.csv").read_bytes() == events_of(result)


def test_the_defaults_of_one_program_stay_its_own():
    assert ft.Protocol.flags().default["lan"] == "switch"
    assert small().run().summary["settings"]["--lan"] == "csma"


def test_attributes_and_flags_are_listed():
    assert ft.attributes().default["ns3::ft::DomainDetector::Period"] == "100ms"
    assert ft.Consensus.flags().default["algorithm"] == "chandra-toueg"


def python(code, environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)


def test_results_need_no_extension_and_runs_no_pandas():
    without = ENVIRONMENT | {"PYTHONPATH": str(ROOT / "bindings")}
    done = python("import fault_tolerance as ft; print(ft.Result); ft.Federation", without)
    assert "Result" in done.stdout and "ImportError: simulating needs" in done.stderr
    code = "import sys, fault_tolerance as ft; ft.Election().run(); print('pandas' in sys.modules)"
    assert python(code, ENVIRONMENT).stdout == "False\n"
