"""No program replaces or removes a file that the module did not write, or hides a failed print."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
from conftest import BIN, ROOT

RELEASED = ROOT / "test" / "released-results"
TRACE = f"--trace={ROOT / 'examples' / 'fault-trace.json'}"
# Each program, briefly and without end.
WRITERS = {
    "ft-federation --pcap --hosts=2 --channel=csma,tdma": ("--duration=1", "--duration=100d"),
    "ft-consensus --hosts=1": ("--duration=2", "--duration=100d"),
    "ft-election --topology=ring:4": ("--duration=2", "--duration=100d"),
    "ft-election --daemon=central --start=corrupt": ("--topology=ring:4", "--topology=ring:30000"),
    "ft-compare --hosts=2 --detectors=hierarchical --noConsensus": (
        "--duration=2",
        "--duration=9d",
    ),
    "ft-table1": ("--trials=1", "--trials=1000000"),
    f"ft-replay --topology=line:3 {TRACE}": ("--day=10ms", "--day=1d"),
}
QUICK = ("ft-federation", "--hosts=1", "--duration=1")


def snapshot(folder):
    return {
        path.relative_to(folder): os.readlink(path) if path.is_symlink() else path.read_bytes()
        for path in folder.rglob("*")
        if path.is_symlink() or path.is_file()
    }


def assert_refused(run, folder, name, *command):
    before = snapshot(folder.parent)
    result = run(*(command or QUICK), out=folder)
    assert result.status == 1 and f"{folder / name}: " in result.stderr, result.stderr
    assert snapshot(folder.parent) == before


@pytest.fixture
def endless():
    """endless(out) starts a run, and gives it once it is writing."""
    started = []

    def start(out):
        command = [BIN / "ft-federation", "--duration=100d", f"--out={out}"]
        started.append(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        while not (out / ".unfinished" / "events.csv").exists():
            assert started[-1].poll() is None
            time.sleep(0.01)
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.mark.parametrize("command", WRITERS)
def test_a_users_file_of_any_name_that_a_run_writes_stops_it_before_it_starts(run, command):
    brief, long = WRITERS[command]
    first = run(*command.split(), brief)
    assert first.status == 0, first.stderr
    names = os.listdir(first.out)
    assert {"summary.json", *first.summary["files"]} <= set(names)
    assert run(*command.split(), brief).status == 0
    for name in names:
        folder = first.out.parent / f"with-{name}"
        folder.mkdir()
        (folder / name).write_text("mine\n")
        assert_refused(run, folder, name, *command.split(), long)


def test_an_input_is_not_replaced_whoever_wrote_it(run, tmp_path):
    (tmp_path / "links.csv").write_text("a,b\n0,1\n1,2\n")
    result = run("ft-federation", "--topology=links.csv", out=".")
    assert result.status == 1 and "links.csv: fault-tolerance did not write" in result.stderr
    assert snapshot(tmp_path) == {tmp_path.relative_to(tmp_path) / "links.csv": b"a,b\n0,1\n1,2\n"}

    out = run(*QUICK).out
    (tmp_path / "alias.csv").symlink_to(out / "links.csv")
    for path in out / "links.csv", tmp_path / "alias.csv":
        assert_refused(run, out, "links.csv", "ft-election", f"--topology={path}")


@pytest.mark.parametrize("more", [{}, {"format": 1, "versions": {"other-tool": "1"}}])
def test_another_tools_summary_has_no_say(run, tmp_path, more):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/thesis.tex").write_text("mine")
    (tmp_path / "out/summary.json").write_text(json.dumps({**more, "files": ["thesis.tex"]}))
    assert_refused(run, tmp_path / "out", "summary.json")


@pytest.mark.parametrize("name", ["summary.json", "events.csv", "links.csv"])
def test_a_file_that_was_edited_is_the_users(run, name):
    out = run(*QUICK).out
    (out / name).write_bytes((out / name).read_bytes().replace(b"e", b"E", 1))
    assert_refused(run, out, name)


def test_an_edited_file_that_is_in_nobodys_way_stays(run):
    out = run("ft-election").out
    (out / "tree.dot").write_text("digraph tree {\n}\n")
    assert run(*QUICK).status == run(*QUICK).status == 0
    assert (out / "tree.dot").read_text() == "digraph tree {\n}\n"
    assert not (out / "convergence.csv").exists()


@pytest.mark.parametrize("target", ["moved.csv", "nowhere"])
def test_a_link_is_the_users(run, tmp_path, target):
    out = run(*QUICK).out
    (out / "events.csv").rename(tmp_path / "moved.csv")
    (out / "events.csv").symlink_to(tmp_path / target)
    assert_refused(run, out, "events.csv")


@pytest.mark.parametrize("name", [".unfinished", ".unfinished/notes", ".unfinished/events.csv"])
def test_a_users_unfinished_work_stays(run, tmp_path, name):
    (tmp_path / "out" / name).parent.mkdir(parents=True)
    (tmp_path / "out" / name).write_text("mine")
    assert_refused(run, tmp_path / "out", name)


def test_a_users_report_stays_whatever_lists_it(run, tmp_path):
    report = tmp_path / "out" / "report"
    report.mkdir(parents=True)
    for listed in "index.html\nthesis.pdf\n", "index.html\n":
        for name, text in {"index.html": "mine", "thesis.pdf": "%PDF", ".drawn": listed}.items():
            (report / name).write_text(text)
        assert run(*QUICK).status == 0
        assert {"index.html", "thesis.pdf"} <= set(os.listdir(report))


def test_a_file_that_appears_during_the_run_stays_and_so_do_the_results(endless, tmp_path):
    process = endless(tmp_path)
    (tmp_path / "links.csv").write_text("mine")
    time.sleep(0.5)
    process.send_signal(signal.SIGINT)
    message = process.communicate()[1]
    assert process.returncode == 1
    assert str(tmp_path / "links.csv") in message and str(tmp_path / "run-1") in message
    assert (tmp_path / "links.csv").read_text() == "mine"
    summary = json.loads((tmp_path / "run-1" / "summary.json").read_text())
    assert set(os.listdir(tmp_path / "run-1")) == {"summary.json", *summary["files"]}


def test_a_killed_runs_files_are_cleared_but_not_one_put_among_them(run, endless, tmp_path):
    process = endless(tmp_path / "out")
    process.kill()
    process.wait()
    (tmp_path / "out/.unfinished/notes").write_text("mine")
    assert_refused(run, tmp_path / "out", ".unfinished/notes")
    (tmp_path / "out/.unfinished/notes").unlink()
    assert run(*QUICK).status == 0 and not (tmp_path / "out/.unfinished").exists()


@pytest.mark.parametrize(
    "summary",
    [path for path in sorted(RELEASED.rglob("summary.json")) if "runs" not in path.parts],
    ids=lambda path: str(path.parent.relative_to(RELEASED)),
)
def test_a_folder_of_an_earlier_release_takes_a_new_run(run, tmp_path, summary):
    out = shutil.copytree(summary.parent, tmp_path / "out", copy_function=shutil.copyfile)
    # What a killed run of that release left.
    (out / ".unfinished").mkdir()
    (out / ".unfinished" / "events.csv").touch()
    result = run(*QUICK)
    assert result.status == 0, result.stderr
    assert set(os.listdir(out)) == {"summary.json", ".written", *result.summary["files"]}


def test_a_users_file_in_a_folder_of_an_earlier_release_stays(run, tmp_path):
    out = shutil.copytree(RELEASED / "election", tmp_path / "out")
    (out / "events.csv").write_text("mine\n")
    assert_refused(run, out, "events.csv")
    shutil.copyfile(RELEASED / "election" / "events.csv", out / "events.csv")
    os.utime(out / "summary.json", (0, 0))
    assert_refused(run, out, "events.csv")


def printers():
    for source in sorted((ROOT / "examples").glob("ft-*.cc")):
        yield pytest.param([BIN / source.stem, "--PrintHelp"], id=source.stem)
    yield pytest.param([BIN / QUICK[0], *QUICK[1:]], id="a run")
    yield pytest.param([BIN / "ft-tutorial"], id="a tutorial")
    yield pytest.param([sys.executable, "-m", "fault_tolerance.report", "--help"], id="report")


@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
@pytest.mark.parametrize("command", printers())
def test_output_that_cannot_be_written_is_an_error(command, redirection):
    done = subprocess.run(
        ["sh", "-c", f'exec "$@" {redirection}', "sh", *command],
        env=os.environ | {"PYTHONPATH": str(ROOT / "bindings")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and done.stderr.startswith("error: standard output"), done.stderr
