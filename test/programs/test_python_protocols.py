"""Protocols in Python: runs, errors, campaigns and reports."""

import contextlib
import csv
import dataclasses
import json
import random
import shutil
import sys

import pytest
from conftest import LIBRARY, ROOT
from python_package import ft

# isort: split
from fault_tolerance.campaign.__main__ import main as run_campaign
from fault_tolerance.campaign.fingerprint import describe_code, find_files
from fault_tolerance.report import write_report

SMALL = {"topology": "ring:3", "hosts": 1, "duration": 1}
COUNTER = ROOT / "test/protocols/counter.py"


class Counter(ft.Process):
    """The protocol "counter" of ft-test-protocols.cc."""

    held = None

    def on_start(self):
        self.count = self.disk.get("count", 0)
        self.emit("start", value=self.count)
        self.set_timer("tick", 0.07 + 0.013 * self.id)

    def on_timer(self, name):
        self.set_timer(name, 0.1)
        self.disk["count"] = self.count = self.count + 1
        self.held = []
        self.disk.sync()

    def on_synced(self):
        self.send_to_all(json.dumps({"n": self.count, "type": "count"}, separators=",:"))
        for event in self.held:
            self.emit(*event)
        self.held = None

    def on_message(self, sender, data):
        self.tell("heard", sender, json.loads(data)["n"])

    def on_suspect(self, host):
        self.tell("lost", host)

    def on_trust(self, host):
        self.tell("found", host)

    def tell(self, *event):
        self.emit(*event) if self.held is None else self.held.append(event)


class Beat(ft.Process):
    period = 0.1

    def on_start(self):
        self.set_timer("beat", self.period)

    def on_timer(self, name):
        for peer in self.peers:
            self.send(peer, b"hi")

    def on_message(self, sender, data):
        self.emit("heard", subject=sender)


def at_start(action, **options):
    process = type("Once", (ft.Process,), {"on_start": action})
    return ft.Protocol(process, **SMALL | options)


@pytest.mark.parametrize("seed", range(1, 4))
def test_three_languages_give_the_same_events(seed):
    world = SMALL | {"hosts": 2, "duration": 3, "RngRun": seed, "wan_loss": 0.2, "mttf": "4s"}
    world |= {"mttr": "200ms", "wan_jitter": "3ms", "detector": "hierarchical", "disk_sync": "30ms"}
    world["faults"] = ft.Faults().pause(0.5, 2, "5ms")
    runs = [
        ft.Protocol("counter", load=LIBRARY, **world).run(),
        ft.Protocol(Counter, **world).run(),
        ft.Protocol(node=f"{sys.executable} -S {COUNTER}", **world).run(),
    ]
    for name in "events.csv", "messages.csv":
        assert len({(run.folder / name).read_bytes() for run in runs}) == 1
    assert {"heard", "crash", "recover", "lost", "found"} <= set(runs[0].events.event)


def test_invariants_start_afresh_and_see_what_they_ask_for():
    seen = []

    def third(event):
        seen.append(event)
        return f"{event.name} {event.subject}" if len(seen) == 3 else None

    protocol = ft.Protocol(Beat, **SMALL, faults=ft.Faults().crash(0.5, 1)).invariant("few", third)
    protocol.invariant("own", lambda event: None if event.name == "heard" else "another")
    protocol.invariant(
        "all", lambda e: None if e.emitted else f"{e.name} {e.node}", all_events=True
    )
    protocol.metric("when", lambda event: event.time if event.node == 0 else None)
    for result in protocol.run(), protocol.run():
        witnesses = result.properties.witness
        assert list(witnesses) == [f"heard {result.events.subject[2]}", None, "crash 1"]
        assert result.metrics["protocol.when.count"] == 2
        assert result.metrics["protocol.when.mean"] == pytest.approx(0.105, abs=1e-3)
    assert not seen


def test_random_numbers_repeat_and_belong_to_one_host():
    def draw(self):
        self.emit("own", value=self.random.random())
        self.emit("shared", value=random.random())

    def run(**options):
        events = at_start(draw, **options).run().events
        return [list(events.value[events.event == name]) for name in ("own", "shared")]

    own, shared = run()
    assert run() == [own, shared] and len(set(own)) == 3
    other, other_shared = run(RngRun=2)
    assert not {*own, *shared} & {*other, *other_shared}
    assert run(faults=ft.Faults().crash(0.1, 0).recover(0.2, 0), detector="swim")[0][:3] == own


def test_options_reach_a_class_and_a_dataclass():
    @dataclasses.dataclass
    class Show(ft.Process):
        timeout: float = 1.0
        size: int = 1
        loud: bool = False

        def on_start(self):
            self.emit("options", value=(self.timeout, self.size, self.loud))

    result = ft.Protocol(Show, **SMALL, timeout="150ms", size=3, loud=True).run()
    assert result.events.value[0] == "(0.15, 3, True)" and Show.size == 1
    assert result.summary["settings"]["--size"] == "3"
    moved = ft.Protocol(Show, **SMALL, detector="timeout", federation_timeout=2).run()
    assert moved.summary["settings"]["ns3::ft::TimeoutDetector::Timeout"] == "2s"
    with pytest.raises(ft.InputError, match="nearest are period"):
        ft.Protocol(Beat, periot=1)
    with pytest.raises(ft.InputError, match="--period=soon: 'soon' is not a number"):
        ft.Protocol(Beat, period="soon").run()


def test_timers_move_and_a_pause_holds_every_input():
    class Timers(ft.Process):
        def on_start(self):
            for name, after in ("moved", 0.1), ("gone", 0.1), ("moved", 0.5), ("held", 0.25):
                self.set_timer(name, after)
            self.cancel_timer("gone")
            self.disk["key"] = {1: b"x"}
            self.disk.sync()
            self.send(self.id, "self")

        def on_timer(self, name):
            self.emit(name, value=round(self.now, 3))

        def on_synced(self):
            self.emit("synced", value=(dict(self.disk), round(self.now, 3)))

        def on_message(self, sender, data):
            self.emit(data.decode(), sender, self.now)

    pause = ft.Faults().pause(0.2, 0, "100ms")
    events = ft.Protocol(Timers, "line:1", hosts=1, disk_sync=0.21, faults=pause).run().events
    assert list(zip(events.event, events.value, strict=True)) == [
        ("self", "0.0"),
        ("synced", "({'key': {1: b'x'}}, 0.3)"),
        ("held", "0.3"),
        ("moved", "0.5"),
    ]


@pytest.mark.parametrize(("hosts", "size"), [(300, 10), (2, 65_507), (2, 0)])
def test_a_broadcast_reaches_all(hosts, size):
    protocol = at_start(lambda self: self.id or self.send_to_all(bytes(size)), hosts=hosts)
    assert protocol.run().metrics["messages.received"] == 3 * hosts - 1


def test_an_exception_comes_back_with_its_traceback_host_and_time(tmp_path, capsys):
    class Broken(Beat):
        def on_message(self, sender, data):
            print("last words")
            return {}[sender] if self.id == 2 else None

    with pytest.raises(ft.ProcessError) as raised:
        ft.Protocol(Broken, **SMALL).run(out=tmp_path / "out")
    assert raised.value.host == 2 and raised.value.time == pytest.approx(0.105, abs=1e-3)
    for part in "host 2 at 0.10", "KeyError", "in on_message", "return {}[sender]":
        assert part in str(raised.value)
    assert "last words" in capsys.readouterr().err and not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda self: self.send(3, b""), "there is no host 3"),
        (lambda self: self.send(1, {}), "bytes or text, not dict"),
        (lambda self: self.send(1, bytes(70_000)), "65507"),
        (lambda self: self.set_timer("t", -1), "from 0 to 20 years"),
        (lambda self: self.set_timer("t", float("nan")), "from 0 to 20 years"),
        (lambda self: self.emit("e", "n1"), "a subject is a whole number"),
        (lambda self: self.emit(""), "needs a name"),
        (lambda self: self.is_suspected(1), "no failure detector"),
        (lambda self: sys.exit(0), "SystemExit"),
        (lambda self, all=[]: (all.append(self), all[0].send(1, b"")), "only in its own steps"),
    ],
)
def test_misuse_is_explained(action, cause):
    with pytest.raises(ft.ProcessError, match=cause):
        at_start(action).run()


def test_a_process_that_stops_the_clock_is_stopped():
    class Spin(ft.Process):
        def on_timer(self, name="again"):
            self.set_timer(name, 0)

        on_start = on_timer

    with pytest.raises(ft.ProcessError, match="time stands still"):
        ft.Protocol(Spin, **SMALL).run()


def test_a_bad_check_is_explained():
    with pytest.raises(ft.ProcessError, match="a witness as text or None, and returned True"):
        ft.Protocol(Beat, **SMALL).invariant("odd", lambda event: True).run()
    with pytest.raises(ft.ProcessError, match="ZeroDivisionError"):
        ft.Protocol(Beat, **SMALL).metric("odd", lambda event: 1 / 0).run()

    def swallow(self):
        with contextlib.suppress(Exception):
            self.emit("e")

    with pytest.raises(ft.ProcessError, match=r"^host 0 at 0 s: ZeroDivisionError"):
        at_start(swallow).invariant("odd", lambda event: 1 / 0).run()


@pytest.mark.parametrize("name", ["on_mesage", "OnStart", "onTimer"])
def test_a_misspelt_handler_is_refused(name):
    with pytest.raises(ft.InputError, match=f"{name} is never called"):
        ft.Protocol(type("Odd", (ft.Process,), {name: print}))
    ft.Protocol(type("Fine", (ft.Process,), {"on_timeout": print, "on_vote": print}))


def test_hosts_share_no_list_of_their_class():
    class Sharing(ft.Process):
        seen = []  # noqa: RUF012

        def on_start(self):
            self.seen.append(self.id)
            self.emit("seen", value=self.seen)

    assert list(ft.Protocol(Sharing, **SMALL).run().events.value) == ["[0]", "[1]", "[2]"]


def test_the_default_detector_reports_a_lone_host_and_suspicions_come_before_their_effects():
    faults = ft.Faults().crash(1, 1).crash(1.2, 2).recover(1.5, 1).recover(2, 2).crash(3, 0)
    suspicions = set()

    def check(event):
        if event.name == "suspect":
            suspicions.add((event.time_ns, event.node, event.subject))
        unfounded = (event.time_ns, event.node, event.subject) not in suspicions
        return "no suspicion" if event.name == "lost" and unfounded else None

    protocol = ft.Protocol(
        Counter, **SMALL | {"duration": 20}, faults=faults, disk_sync=0, disk_write=0
    )
    for hosts in 1, 2:
        result = protocol.replace().invariant("founded", check, all_events=True).run(hosts=hosts)
        assert result.verdict == "held"
        assert 0 in set(result.events.subject[result.events.event == "lost"])


def test_a_paused_host_starts_when_it_goes_on():
    protocol = at_start(lambda self: self.emit("start"), faults=ft.Faults().pause(0, 1, "100ms"))
    assert list(protocol.run().events.time_ns) == [0, 0, 100_000_000]


def test_names_and_values_stay_text(tmp_path):
    texts = ["=1+1", "<script>x</script>", 'a,"b"\nc', "'", "$\\frac$", "_x", "NA", "漢", "@x"]

    def emit(self):
        for text in [*texts, "crash"] if self.id == 0 else []:
            self.emit(text, value=text)
            self.send(1, text)

    protocol = at_start(emit).invariant("<b>", lambda event: "<img src=x>")
    result = protocol.run(out=tmp_path)
    assert list(result.events.event) == [*texts, "own-crash"]
    assert list(result.events.value) == [*texts, "crash"]
    with (tmp_path / "events.csv").open(newline="") as file:
        assert not any(cell.startswith(("=", "@")) for row in csv.reader(file) for cell in row)
    page = write_report(result).read_text()
    assert "&lt;script&gt;" in page and "&lt;img src=x&gt;" in page
    assert not any(tag in page for tag in ("<script", "<b><", "<img src=x"))


@pytest.mark.parametrize(
    "options", [{}, {"hosts": 20}, {"detector": "swim"}, {"period": 9}, {"wan_loss": 1}]
)
def test_reports(options):
    faults = ft.Faults().crash(0.5, 1).recover(0.6, 1)
    result = ft.Protocol(Beat, **SMALL | options, faults=faults).run()
    drawn = {path.stem for path in write_report(result).parent.glob("*.png")}
    assert "events" in drawn and ("messages" in drawn) == ("period" not in options)
    assert ("timeline" in drawn) == ("detector" in options)


def test_the_record_has_the_messages_before_a_failure_each_with_its_own_arrival():
    class Steady(Beat):
        def on_timer(self, name):
            super().on_timer(name)
            self.set_timer(name, 0.001)

    protocol = ft.Protocol(Steady, **SMALL | {"duration": 4}, wan_loss=0.3)
    first = protocol.run().messages
    assert len(first) == 10_000 and first.sent_ns.min() < 0.11e9
    assert 0.25 < first.received_ns.isna().mean() < 0.35
    assert (first.received_ns - first.sent_ns).dropna().between(5e6, 5.5e6).all()
    assert 2e9 <= protocol.run(messages_from=2).messages.sent_ns.min() < 2.01e9
    result = protocol.invariant("early", lambda event: "late" if event.time > 3 else None).run()
    assert 2.99e9 < result.messages.sent_ns.max() <= result.summary["protocol"]["first_failure_ns"]


def test_callbacks_see_a_protocols_events():
    protocol = ft.Protocol(Beat, **SMALL).react("Emit", lambda e: ft.Faults().crash(0, e.subject))
    assert len(protocol.run().crashes) > 0


def test_a_campaign_sweeps_a_class_and_notices_a_change_of_its_code(tmp_path):
    def sweep(source):
        scope = {"ft": ft, "Beat": Beat, "__name__": "__main__"}
        exec(source + "\nclass Own(Beat):\n def on_message(s, *_): s.emit('x', value=f())", scope)
        protocol = ft.Protocol(scope["Own"], **SMALL).metric("x", lambda event: int(event.value))
        return ft.sweep(protocol, {"period": [0.1, 2]}, seeds=3, out=tmp_path, progress=False)

    assert list(sweep("N = 1\nf = lambda: N").of("protocol.x.sum")["mean"]) == [6, 0]
    assert sweep("# A comment\nN = 1\nunused = 5\nf = lambda: N").reused == 6
    assert list(sweep("N = 2\nf = lambda: N").of("protocol.x.sum")["mean"]) == [12, 0]
    assert sweep("N = 2\nf = lambda: N + 1").reused == 0


@pytest.mark.parametrize(
    "source",
    [
        "def f():\n import helper\n return helper.N",
        "def f():\n from helper import N\n return N",
        "def f(): return int(open('helper.py').read()[4:])",
        "def f(): return f.n\nf.n = NUMBER",
        "class T(tuple):\n def get(self): return NUMBER\nt = T()\ndef f(): return t.get()",
        "import enum\nclass R(enum.Enum):\n A = NUMBER\n def on(self): return self in ON\n"
        "ON = {R.A}\ndef f(): return R.A.on()",
        "import struct, threading\nfrom random import uniform\nS = struct.Struct('NUMBERB')\n"
        "L = threading.Lock()\ndef f(): return S, L, uniform",
    ],
)
def test_the_digest_of_code_changes_when_its_result_may_and_only_then(
    tmp_path, monkeypatch, source
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def describe(number):
        (tmp_path / "helper.py").write_text(f"N = {number}")
        sys.modules.pop("helper", None)
        random.random()
        scope = {"__name__": "__main__"}
        exec(source.replace("NUMBER", str(number)), scope)
        return describe_code(scope["f"])

    assert describe(1) == describe(1) != describe(22)


def test_the_files_of_a_command_are_found(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/node.py").touch()
    for command in (
        "x ~/sub/node.py",
        "x $HOME/sub/node.py|cat",
        "cd sub&&x node.py",
        "x -m sub.node",
    ):
        assert any(path.endswith("sub/node.py") for path in find_files(command)), command


def test_a_run_whose_program_is_edited_meanwhile_is_not_kept(tmp_path):
    script = shutil.copy(COUNTER, tmp_path)
    protocol = ft.Protocol(node=f"{sys.executable} -S {script}", **SMALL)

    def edit(result):
        with open(script, "a") as file:
            file.write("# edited\n")
        return {}

    options = {"seeds": 2, "jobs": 1, "out": tmp_path / "out", "progress": False}
    assert list(ft.sweep(protocol, measure=edit, **options).runs.verdict) == ["held", "error"]
    shutil.copy(COUNTER, script)
    assert ft.sweep(protocol, **options).reused == 1


def test_an_option_may_have_the_name_of_a_column(tmp_path):
    protocol = ft.Protocol(type("Sized", (Beat,), {"n": 3}), **SMALL)
    table = ft.sweep(protocol, {"n": [5, 6]}, seeds=2, out=tmp_path).of("messages.sent")
    assert (list(table["n (option)"]), list(table["n"])) == ([5, 6], [2, 2])


def test_a_campaign_varies_the_protocol_and_keeps_errors(tmp_path):
    broken = type("Broken", (ft.Process,), {"on_start": lambda self: 1 / 0})
    vary = {"protocol": [Beat, "ping-pong", broken]}
    runs = ft.sweep(ft.Protocol(**SMALL), vary, seeds=1, out=tmp_path, progress=False).runs
    assert list(runs.protocol) == ["Beat", "ping-pong", "Broken"]
    assert list(runs.verdict) == ["held", "held", "error"] and "ZeroDivision" in runs.problem[2]


def test_a_campaign_notices_when_a_library_or_a_program_changes(tmp_path, capsys):
    for source, flags in (
        (LIBRARY, "--load={}|--protocol=counter"),
        (COUNTER, f"--node={sys.executable} -S {{}}"),
    ):
        copy = shutil.copy(source, tmp_path)
        command = ["run", f"--out={tmp_path}/{source.stem}", "--seeds=2", "--quiet"]
        command += [f"--{k}={v}" for k, v in SMALL.items()] + flags.format(copy).split("|")
        for addition, reused in (b"", 0), (b"", 2), (b"\n", 0):
            with open(copy, "ab") as file:
                file.write(addition)
            assert run_campaign(command) == 0
            assert f"2 held; {reused} reused" in capsys.readouterr().out
