"""The rivals with --pools, and SWIM's accusations, judged from raw events."""

import pytest

DETECTORS = ["timeout", "chen", "chen-sync", "phi", "cassandra", "swim"]
# Domain d has the hosts 5d to 5d + 4, and the first three are its gateways.
NETWORK = ("--topology=ring:3", "--hosts=5", "--pools")
HOSTS = set(range(15))
HEADER = "time,action,target,peer,value\n"


def rows(result, name):
    return [event for event in result.events if event["event"] == name]


def suspicions(result, at=float("inf")):
    """For each observer and subject, the second at which the suspicion in force began."""
    held = {}
    for event in result.events:
        node, time = int(event["node"]), int(event["time_ns"]) / 1e9
        if time > at:
            break
        if event["event"] == "suspect":
            held[node, int(event["subject"])] = time
        elif event["event"] == "trust":
            held.pop((node, int(event["subject"])), None)
        elif event["event"] == "crash":
            held = {pair: since for pair, since in held.items() if pair[0] != node}
    return held


def pairs(observers, subjects):
    return {(observer, subject) for observer in observers for subject in subjects}


def crash(time, *hosts, action="crash"):
    return "".join(f"{time}s,{action},{host},,\n" for host in hosts)


@pytest.mark.parametrize("detector", DETECTORS)
def test_a_crash_and_a_return_reach_every_host_one_crossing_later(run, detector):
    faults = HEADER + crash(10, 4) + crash(60, 4, action="recover")
    result = run(
        "ft-federation", *NETWORK, f"--detector={detector}", "--duration=70s", faults=faults
    )
    held = suspicions(result, at=59)
    assert held.keys() == pairs(HOSTS - {4}, {4})
    assert all(0.005 < held[observer, 4] - held[0, 4] < 0.006 for observer in range(5, 15))
    assert len(rows(result, "suspect")) == 14
    assert suspicions(result) == {}


@pytest.mark.parametrize("detector", ["timeout", "swim"])
def test_news_survives_loss_and_the_crash_of_both_speakers(run, detector):
    flags = (f"--detector={detector}", "--wanLoss=20%", "--duration=60s")
    quiet_wan = "--ns3::ft::RivalDetector::WanPeriod=1h"
    result = run("ft-federation", *NETWORK, *flags, quiet_wan, faults=HEADER + crash(10, 0, 4, 5))
    assert suspicions(result).keys() == pairs(HOSTS - {0, 4, 5}, {0, 4, 5})


@pytest.mark.parametrize("detector", DETECTORS)
def test_a_silent_domain_is_suspected_until_it_is_back(run, detector):
    dead = set(range(5, 10))
    faults = HEADER + crash(20, *dead) + crash(300, *dead, action="recover")
    flags = (f"--detector={detector}", "--duration=400s")
    result = run("ft-federation", *NETWORK, *flags, faults=faults)
    assert suspicions(result, at=299).keys() == pairs(HOSTS - dead, dead)
    assert suspicions(result) == {}


@pytest.mark.parametrize("detector", ["timeout", "swim"])
def test_a_restarted_speaker_learns_the_past_and_revives_nobody(run, detector):
    faults = HEADER + crash(5, 4, 14) + crash(40, 0) + crash(70, 0, action="recover")
    flags = (f"--detector={detector}", "--duration=130s")
    result = run("ft-federation", *NETWORK, *flags, faults=faults)
    assert suspicions(result).keys() == pairs(HOSTS - {4, 14}, {4, 14})
    assert {event["subject"] for event in rows(result, "trust")} == {"0"}


def test_a_mistake_about_the_speaker_is_passed_on_and_taken_back(run):
    faults = HEADER + "10s,pause,0,,6s\n"
    result = run("ft-federation", *NETWORK, "--detector=timeout", "--duration=30s", faults=faults)
    assert suspicions(result, at=15).keys() == pairs(HOSTS - {0}, {0})
    assert suspicions(result) == {}


def test_the_wan_pool_has_settings_of_its_own(run):
    flags = ("--detector=timeout", "--ns3::ft::TimeoutDetector::WanTimeout=2s", "--duration=20s")
    period = "--ns3::ft::RivalDetector::WanPeriod=100ms"
    result = run("ft-federation", *NETWORK, *flags, period, faults=HEADER + crash(10, *range(5)))
    times = suspicions(result).values()
    assert len(times) == 50
    assert all(11.9 < time < 12.01 for time in times)


def test_at_rest_only_the_gateways_pool_crosses_the_wan(run):
    def wan_bytes(*flags):
        result = run("ft-federation", *NETWORK, "--detector=timeout", "--duration=50s", *flags)
        return result.summary["metrics"]["traffic"]["wan"]["bytes"]

    one = wan_bytes("--ns3::ft::RivalDetector::Gateways=1")
    assert wan_bytes("--heartbeat=100ms") == pytest.approx(9 * one, rel=0.02)
    assert wan_bytes("--pools=false") == pytest.approx(25 * 5 * one, rel=0.02)


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--detector=hierarchical", "--pools=true would have no effect"),
        ("--detector=phi --ns3::ft::RivalDetector::Port=65534", "three ports"),
        ("--detector=swim --ns3::ft::SwimDetector::WanProbeTimeout=6s", "the gateways' pool"),
    ],
)
def test_bad_settings_are_refused(run, flags, complaint):
    result = run("ft-federation", *NETWORK, *flags.split())
    assert result.status == 1
    assert complaint in result.stderr


@pytest.mark.parametrize("pools", ["true", "false"])
def test_swim_shows_who_accused_whom_and_the_refutation(run, pools):
    faults = HEADER + "10s,pause,9,,3.5s\n30s,pause,9,,3.5s\n"
    flags = ("--detector=swim", f"--pools={pools}", "--heartbeat=200ms", "--duration=40s")
    patient = "--ns3::ft::SwimDetector::SuspicionMultiplier=30"
    result = run("ft-federation", *NETWORK, *flags, patient, faults=faults)
    accusations, refutations = rows(result, "accuse"), rows(result, "refute")
    assert {event["subject"] for event in accusations} == {"9"}
    assert len({event["node"] for event in accusations} - {"9"}) > 1
    assert [(event["node"], event["value"]) for event in refutations] == [("9", "1"), ("9", "2")]
    assert int(accusations[0]["time_ns"]) < 13.5e9 <= int(refutations[0]["time_ns"])
    assert rows(result, "suspect") == []
