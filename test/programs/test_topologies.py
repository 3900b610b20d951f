"""Topology files, as the programs take them."""

import csv

import pytest

THREE_SITES = ",Oslo,Rome,Lima\nOslo,0,40,200\nRome,40,0,180\nLima,200,180,0\n"
QUICK = {
    "ft-federation": ["--hosts=1", "--duration=1s"],
    "ft-consensus": ["--hosts=1", "--duration=2s"],
    "ft-election": [],
}


def rows(result, name):
    assert result.status == 0, result.stderr
    with (result.out / name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def delays_ms(result):
    return [int(link["delay_ns"]) / 1e6 for link in rows(result, "links.csv")]


@pytest.mark.parametrize("program", QUICK)
def test_links_csv_has_the_measured_delays(run, tmp_path, program):
    (tmp_path / "rtt.csv").write_text(THREE_SITES)
    assert delays_ms(run(program, "--rtt=rtt.csv", *QUICK[program])) == [20, 100, 90]


def test_links_csv_has_the_slow_links(run):
    flags = ["--topology=ring:3", "--slowLinks=1-2:70ms", *QUICK["ft-consensus"]]
    assert delays_ms(run("ft-consensus", *flags)) == [5, 5, 70]


def test_round_trips_and_a_topology_exclude_each_other(run, tmp_path):
    (tmp_path / "rtt.csv").write_text(THREE_SITES)
    result = run("ft-federation", "--rtt=rtt.csv", "--topology=line:2")
    assert result.status == 1
    assert "--topology=line:2: --rtt gives the topology too" in result.stderr
