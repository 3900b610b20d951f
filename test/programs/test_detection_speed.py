"""The hierarchical detector's settings for hosts that stall and for a WAN that loses reports."""

import random

import pytest

HEADER = "time,action,target,peer,value\n"
PATIENT = ("--topology=line:2", "--hosts=8", "--ns3::ft::DomainDetector::MaxStall=50ms")


def remote(result):
    return result.summary["metrics"]["remote"]["detection_time"]


@pytest.mark.parametrize("channel", ["csma", "bus"])
@pytest.mark.parametrize(("period", "lost"), [("10ms", 0), ("10ms", 2), ("1ms", 0)])
def test_stalls_of_many_periods_cause_no_suspicion_and_no_halt(run, channel, period, lost):
    draw = random.Random(1)
    # Hosts that wake together, just before their next heartbeats, crowd the channel most.
    faults = HEADER
    for step in range(1, 20):
        end = step / 8 + draw.random() / 100
        for host in draw.sample(range(8), draw.choice([1, 8])):
            length = draw.choice([0.05, draw.uniform(0.001, 0.05)])
            faults += f"{end - length:.6f}s,pause,{host},,{length:.6f}s\n"
    flags = (f"--heartbeat={period}", f"--ns3::ft::DomainDetector::MaxLostFrames={lost}")
    faults += "2.5s,crash,3,,\n"
    result = run(
        "ft-federation", *PATIENT, *flags, f"--channel={channel}", "--duration=3s", faults=faults
    )
    assert result.status == 0, result.stdout
    changes = [event for event in result.events if event["event"] in ("suspect", "crash")]
    assert [event["subject"] or event["node"] for event in changes] == ["3"] * 16
    assert remote(result)["max_ns"] < (lost + 1) * 61e6 + 6e6


def test_a_longer_stall_still_halts_the_host_before_it_is_suspected(run):
    faults = HEADER + "1s,pause,3,,200ms\n"
    result = run("ft-federation", *PATIENT, "--heartbeat=10ms", "--duration=2s", faults=faults)
    assert result.status == 0
    assert result.summary["metrics"]["self_halts"]["count"] == 1
    assert remote(result)["count"] == 0


def test_early_repeats_hide_lost_reports_and_cost_nothing_at_rest(run):
    crashes = "".join(f"{1 + host / 3:.3f}s,crash,{host},,\n" for host in range(1, 40, 2))

    def measure(repeats, *flags, faults=None):
        setting = f"--ns3::ft::FederationModule::EarlyRepeats={repeats}"
        network = ("--topology=ring:5", "--channel=bus", "--duration=20s")
        result = run("ft-federation", *network, setting, *flags, faults=faults)
        assert result.status == 0
        return remote(result)["p90_ns"], result.summary["metrics"]["traffic"]["wan"]["bytes"]

    assert measure(0, "--wanLoss=20%", faults=HEADER + crashes)[0] > 200e6
    assert measure(3, "--wanLoss=20%", faults=HEADER + crashes)[0] < 130e6
    assert measure(3) == measure(0) == (None, 0)
    assert measure(3, "--partitionable") == measure(0, "--partitionable")
