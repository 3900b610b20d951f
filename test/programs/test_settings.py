"""Every flag and attribute takes effect or is refused, and summary.json's settings repeat a run."""

import hashlib
import json
import re

import pytest
from conftest import LIBRARY, ROOT

FILES = {
    "faults.csv": "time,action,target,peer,value\n1,crash,0\n1.7,crash,1\n1.9,crash,2\n"
    "2.5,recover,0\n2.5,recover,1\n2.5,recover,2\n3,pause,5,,8ms\n3.5,link-down,0,1\n"
    "3.51,crash,4\n",
    "cut.csv": "time,action,target\n1,partition,1\n9,heal,1\n",
    "dead.csv": "time,action,target\n1,crash,0\n",
    "pause.csv": "time,action,target,value\n1,crash,0,\n32,pause,1,6s\n",
    "leader.csv": "time,action,target\n1,crash,8\n",
    "values.csv": "node,value\n1,7\n",
    "two.txt": "0 1\n1 2\n3 4\n",
    "costs.txt": "0 1 30\n1 2 40\n2 0 50\n",
    "rtt.csv": ",a,b,c\na,,40,60\nb,40,,80\nc,60,80,\n",
    "mistakes.csv": "time,observer,subject,length\n0.5,1,0,2s\n",
    "other.json": '[{"node_id": "a", "event_time": 1, "event_type": "fault_start"},'
    '{"node_id": "a", "event_time": 2, "event_type": "fault_end"}]',
}

SMALL = "--topology=ring:3 --hosts=4 --duration=6s"
BASE = f"ft-federation {SMALL} --faults=faults.csv --pcap"
RADIO = f"{BASE} --channel=tdma"
LOSSY = f"{BASE} --wanLoss=0.5"
CUT = f"{BASE} --faults=cut.csv --duration=12s"
RIVAL = "ft-federation --topology=ring:3 --hosts=2 --duration=40s --faults=dead.csv --pcap"
TIMEOUT = f"{RIVAL} --detector=timeout --wanJitter=100ms"
PHI = f"{RIVAL} --detector=phi --wanJitter=900ms --faults=cut.csv --heartbeat=100ms --duration=20s"
CHEN = f"{PHI} --detector=chen"
CHEN_QOS = f"{RIVAL} --detector=chen --ChenDetector::DetectionBound=5s"
SWIM = f"{RIVAL} --detector=swim --wanLoss=0.3 --faults=cut.csv --heartbeat=300ms"
POOLS = f"{RIVAL} --pools --faults=cut.csv --wanJitter=900ms --RivalDetector::WanPeriod=300ms"
SYNTHETIC = f"{BASE} --detector=synthetic"
MISTAKEN = f"{SYNTHETIC} --SyntheticDetector::MistakeDuration=10ms"
CONSENSUS = f"ft-consensus {SMALL} --instances=20 --pcap"
COMPARE = "ft-compare --topology=ring:3 --hosts=2 --duration=10s --seeds=2 --crashes=1 "
COMPARE += "--detectors=hierarchical,timeout@Timeout=2s"
REPLAY = f"ft-replay --trace={ROOT}/examples/fault-trace.json --topology=ring:3 --hosts=3"
ELECTION = "ft-election --topology=grid:3x3 --faults=leader.csv"
DAEMON = f"{ELECTION} --daemon=central"
EITHER_MODEL = (
    "topology=ring:9 algorithm=doubling follow=worst start=corrupt maxNodes=30 faults=dead.csv "
    "values=values.csv dropCrashed=true duration=7s RngRun=2 "
    "ElectionAgent::StartCorrupt=true"
)
TABLE1 = "ft-table1 --delays=5 --trials=2"
RUN = f"ft-run {SMALL} --load={LIBRARY} --protocol=counter --duration=1s --pcap"
CONSTANT = "ns3::ConstantRandomVariable[Constant=0.003]"

# A run, and settings each of which must change what comes of it. Type::Name is in ns3::ft.
TAKES_EFFECT = {
    BASE: "topology=line:3 hosts=5 rtt=rtt.csv wanLoss=0.5 wanJitter=5ms wanTail=5ms "
    "wanBursts=50% oneWayLoss=0.9 congestion=50% load=0.3 channel=tdma channelLoss=0.1 "
    "detector=swim partitionable=true heartbeat=50ms timeout=300ms drift=0.01 "
    "faults=dead.csv mttf=5s domainMttf=5s fates=true duration=2s pcap=false RngRun=2 RngSeed=2 "
    "DomainDetector::MaxLostFrames=1 DomainDetector::MaxStall=5ms FederationModule::Refill=false "
    "FederationModule::Burst=1 FederationModule::Port=9 FederatedNetwork::DedicatedRate=10Mbps "
    "FederatedNetwork::DedicatedDelay=1us FederatedNetwork::LanRate=10Mbps "
    "FederatedNetwork::LanDelay=1us FederatedNetwork::WanRate=1Mbps "
    "FederatedNetwork::WanDelay=9ms FederatedNetwork::LeastWanDelay=9ms "
    f"Federation::Drift={CONSTANT} Federation::RandomPhases=false Wan::ConvergenceDelay=1s "
    f"Wan::ExtraDelay={CONSTANT}",
    f"{BASE} --load=0.8": "lan=switch",
    f"{BASE} --lan=switch --load=0.8": "FederatedNetwork::SwitchQueue=1 "
    "SwitchNetDevice::ReceiveErrorModel=ns3::RateErrorModel[ErrorRate=0.01]",
    f"{BASE} --topology=leaf-spine:3x2 --faults=dead.csv": "FederatedNetwork::FabricRate=1Mbps "
    "FederatedNetwork::FabricDelay=1ms",
    f"{BASE} --topology=ring:9": "levels=3",
    f"{BASE} --topology=two.txt --partitionable": "largest=true",
    f"{BASE} --topology=costs.txt --linkFields=3:ignore": "linkFields=3:delay",
    f"{BASE} --mttf=3s": "mttr=1s Churn::Until=1s",
    f"{BASE} --domainMttf=3s": "domainMttr=1s Churn::Until=1s "
    f"Churn::DomainTimeToRepair={CONSTANT}",
    f"{BASE} --load=0.3": "CrossTraffic::Burst=3ms",
    f"{BASE} --congestion=50%": "CrossTraffic::CongestionLength=10ms "
    "CrossTraffic::CongestionLoad=1.01",
    f"{BASE} --wanBursts=50%": "Wan::BurstLength=10ms Wan::BurstLoss=0.1",
    f"{BASE} --oneWayLoss=0.9": "Wan::OneWayDomain=1",
    f"{BASE} --wanTail=5ms": "Wan::TailShape=3",
    f"{BASE} --channel=bus": "BusNetDevice::ReceiveErrorModel=ns3::RateErrorModel[ErrorRate=0.01]",
    LOSSY: "replicas=1 FederationModule::RetryInterval=50ms FederationModule::EarlyRepeats=1",
    RADIO: "TdmaDevice::Slots=8 TdmaDevice::StaticSlots=true TdmaDevice::Countdown=false "
    "TdmaDevice::Megabits=24 FederatedNetwork::RadioRadius=15",
    f"{CUT} --partitionable": "FederationModule::ProbeInterval=100ms "
    "FederationModule::UnreachableTimeout=3s",
    TIMEOUT: "heartbeat=100ms timeout=2s drift=0.01 HeartbeatRival::Broadcast=true "
    "RivalDetector::Port=9",
    f"{TIMEOUT} --timeout=100s": "Federation::Horizon=100s",
    PHI: "AccrualDetector::Threshold=2 AccrualDetector::Window=2 PhiDetector::AcceptablePause=1s "
    "PhiDetector::LeastDeviation=1s",
    f"{PHI} --detector=cassandra": "CassandraDetector::Threshold=2",
    f"{RIVAL} --detector=cassandra --faults=pause.csv": "CassandraDetector::MaxLocalPause=1h",
    CHEN: "ChenDetector::Margin=2s ChenDetector::Window=2",
    CHEN_QOS: "ChenDetector::DetectionBound=9s ChenDetector::MistakeRecurrence=1h "
    "ChenDetector::MistakeDuration=100ms ChenDetector::AssumedLoss=0.2 "
    "ChenDetector::AssumedDelay=300ms ChenDetector::AssumedDeviation=1s",
    SWIM: "SwimDetector::ProbeTimeout=50ms SwimDetector::IndirectProbes=1 "
    "SwimDetector::SuspicionMultiplier=2 SwimDetector::LongestSuspicion=1 "
    "SwimDetector::RetransmitMultiplier=1 SwimDetector::HealthLimit=1 "
    "SwimDetector::GossipInterval=50ms SwimDetector::GossipFanout=1 "
    "SwimDetector::GossipToTheDead=1ms SwimDetector::SyncInterval=2s "
    "SwimDetector::ReconnectInterval=1s",
    f"{POOLS} --detector=timeout": "pools=false RivalDetector::Gateways=1 "
    "RivalDetector::WanPeriod=1s TimeoutDetector::WanTimeout=3s",
    f"{TIMEOUT} --pools": "RivalDetector::RetryInterval=5ms",
    f"{POOLS} --detector=chen": "ChenDetector::WanMargin=2s",
    f"{RIVAL} --pools --detector=chen": "ChenDetector::WanDetectionBound=9s",
    f"{POOLS} --detector=phi --PhiDetector::WanAcceptablePause=1s": (
        "AccrualDetector::WanThreshold=2 PhiDetector::WanLeastDeviation=1s "
        "PhiDetector::WanAcceptablePause=2s"
    ),
    f"{SWIM} --pools --RivalDetector::WanPeriod=100ms": "SwimDetector::WanProbeTimeout=20ms "
    "SwimDetector::WanSuspicionMultiplier=2 SwimDetector::WanGossipInterval=50ms "
    "SwimDetector::WanGossipFanout=1 SwimDetector::WanGossipToTheDead=1ms "
    "SwimDetector::WanSyncInterval=2s",
    SYNTHETIC: "SyntheticDetector::DetectionTime=1ms SyntheticDetector::Exponential=true "
    "SyntheticDetector::MistakeDuration=1ms",
    MISTAKEN: "SyntheticDetector::MistakeRecurrence=2s SyntheticDetector::MistakesEnd=1s "
    "SyntheticDetector::RandomPhase=false",
    CONSENSUS: "algorithm=quorum adaptive=true domain=1 instances=2 proposeAt=2s interval=100ms "
    "valueBytes=100 slowHosts=0:5ms slowLinks=0-1:9ms ChandraTouegConsensus::Waits=false "
    "ConsensusApplication::AckDelay=0 ConsensusApplication::Burst=1 ConsensusApplication::Lag=1ms "
    "ConsensusApplication::Port=9 ConsensusApplication::FirstRetry=1ms "
    "ConsensusApplication::LongestRetry=1ms ConsensusApplication::RecordedInstance=3",
    f"{CONSENSUS} --algorithm=quorum": "crashesBorne=1 members=one-per-domain",
    f"{CONSENSUS} --algorithm=quorum --detector=timeout": "allowWeakDetector=true",
    f"{CONSENSUS} --detector=synthetic": "mistakes=mistakes.csv",
    f"{CONSENSUS} --detector=timeout --heartbeat=10ms --faults=dead.csv --hosts=1": (
        "ConsensusApplication::Backlog=16"
    ),
    COMPARE: "detectors=hierarchical seeds=3 crashes=2 equalBytes=true broadcast=true "
    "noConsensus=true heartbeat=300ms wanLoss=0.3 outage=1s pauses=5 tuningSeeds=1 pools=true",
    f"{COMPARE} --pauses=5": "longestPause=20ms",
    REPLAY: "trace=other.json day=2s hosts=4 topology=line:3 channel=tdma "
    "FederatedNetwork::Channel=tdma DomainDetector::Period=50ms",
    ELECTION: f"{EITHER_MODEL} pcap=true daemon=synchronous loss=0.1 period=50ms hold=1s "
    "ElectionAgent::MinInterval=5ms Election::ExpectedLoss=0.3 FederatedNetwork::WanRate=1Mbps "
    "FederatedNetwork::WanDelay=9ms FederatedNetwork::LeastWanDelay=9ms",
    DAEMON: f"{EITHER_MODEL} daemon=synchronous maxMoves=3 duration=3ns",
    **{f"{run} --values=values.csv": "ElectionAgent::Value=9" for run in (ELECTION, DAEMON)},
    RUN: "protocol=stream detector=none diskWrite=1ms diskSync=5ms messagesFrom=500ms "
    "ProcessApplication::Port=9",
    TABLE1: "delays=2 trials=3 ChandraTouegConsensus::Waits=false",
}

# The flag and the attribute are one setting.
TWINS = {
    "wanLoss": "Wan::Loss",
    "wanJitter": "Wan::Jitter",
    "wanTail": "Wan::TailJitter",
    "wanBursts": "Wan::BurstShare",
    "oneWayLoss": "Wan::OneWayLoss",
    "congestion": "CrossTraffic::CongestionShare",
    "fates": "Experiment::RecordFates",
    "lan": "FederatedNetwork::Lan",
    "load": "CrossTraffic::Load",
    "channelLoss": "FederatedNetwork::DedicatedLoss",
    "levels": "FederationModule::Levels",
    "partitionable": "FederationModule::Partitionable",
    "replicas": "FederationModule::Replicas",
    "drift": "DomainDetector::MaxDrift",
    "adaptive": "ConsensusApplication::Adaptive",
    "allowWeakDetector": "ConsensusApplication::AllowWeakDetector",
    "follow": "ElectionAgent::Follow",
    "maxNodes": "Election::MaxNodes",
    "period": "ElectionAgent::Period",
    "hold": "ElectionAgent::HoldTime",
    "diskWrite": "Disk::WriteTime",
    "diskSync": "Disk::SyncTime",
    "messagesFrom": "ProcessApplication::RecordFrom",
    "crashesBorne": "QuorumConsensus::CrashesBorne",
}
for _run, _settings in {
    ELECTION: "Election::Algorithm=doubling",
    DAEMON: "Election::Algorithm=doubling",
    BASE: f"DomainDetector::Timeout=300ms Churn::TimeToFailure={CONSTANT} "
    f"Churn::DomainTimeToFailure={CONSTANT}",
    f"{BASE} --mttf=3s": f"Churn::TimeToRepair={CONSTANT}",
    TIMEOUT: "RivalDetector::Period=100ms TimeoutDetector::Timeout=2s RivalDetector::Pools=true",
}.items():
    TAKES_EFFECT[_run] += f" {_settings}"

# A run, and settings that could do nothing in it.
IS_REFUSED = {
    BASE: "mttr=1s Churn::Until=1s Wan::TailShape=3 Wan::BurstLength=1s Wan::OneWayDomain=1 "
    "domainMttr=1s "
    "CrossTraffic::Burst=3ms CrossTraffic::CongestionLoad=2 FederationModule::ProbeInterval=1s "
    "FederatedNetwork::RadioRadius=15 TdmaDevice::Slots=8 RivalDetector::Period=2s "
    "ConsensusApplication::Lag=1ms Election::Algorithm=doubling BusChannel::Delay=1us "
    "ns3::PointToPointChannel::Delay=50ms ns3::CsmaChannel::DataRate=1Mbps",
    f"{BASE} --channel=bus": "BusChannel::DataRate=1Mbps BusChannel::Delay=1us "
    "FederatedNetwork::SwitchQueue=1 FederatedNetwork::FabricRate=1Mbps",
    f"{BASE} --lan=switch": "SwitchChannel::DataRate=1Mbps SwitchChannel::Delay=1us "
    "SwitchChannel::QueueFrames=1",
    f"{BASE} --topology=leaf-spine:3x2 --faults=dead.csv": "FederatedNetwork::WanDelay=9ms",
    f"{BASE} --rtt=rtt.csv": "FederatedNetwork::WanDelay=9ms",
    RADIO: "FederatedNetwork::DedicatedRate=10Mbps",
    **{
        f"{RIVAL} --detector={detector}": "timeout=2s"
        for detector in ("chen", "chen-sync", "phi", "cassandra", "swim", "synthetic")
    },
    TIMEOUT: "replicas=1 levels=3 partitionable=true channel=tdma channelLoss=0.1 heartbeat=10us "
    "DomainDetector::MaxStall=1ms Federation::RandomPhases=false SwimDetector::HealthLimit=1",
    SYNTHETIC: "heartbeat=50ms SyntheticDetector::MistakesEnd=1s",
    SWIM: "RivalDetector::Gateways=1 RivalDetector::WanPeriod=1s SwimDetector::WanGossipFanout=1",
    CHEN: "ChenDetector::AssumedLoss=0.2",
    f"{CHEN} --detector=chen-sync": "ChenDetector::Window=2",
    CHEN_QOS: "heartbeat=2s ChenDetector::Margin=2s",
    CONSENSUS: "crashesBorne=1 mistakes=mistakes.csv ConsensusApplication::Backlog=16",
    f"{CONSENSUS} --algorithm=rotating": "ChandraTouegConsensus::Waits=false",
    COMPARE: "TimeoutDetector::Timeout=9s SwimDetector::HealthLimit=1 detector=swim pcap=true "
    "longestPause=1s",
    f"{COMPARE} --crashes=0": "outage=1s",
    f"{COMPARE} --detectors=timeout@Timeout=2s": "tuningSeeds=1",
    f"{COMPARE} --detectors=hierarchical": "broadcast=true equalBytes=true",
    f"{COMPARE} --detectors=timeout": "replicas=1 timeout=2s",
    f"{COMPARE} --equalBytes": "RivalDetector::Period=2s",
    f"{COMPARE} --noConsensus": "ConsensusApplication::Lag=1ms",
    REPLAY: "SwimDetector::HealthLimit=1",
    f"{RUN} --detector=none": "heartbeat=1s replicas=1 Federation::Horizon=1s",
    ELECTION: "maxMoves=9 Election::RadioRange=40 Wan::Loss=0.1 Wan::Jitter=1ms "
    "FederatedNetwork::LanRate=1Mbps DomainDetector::Period=1s ns3::PointToPointChannel::Delay=1s "
    f"Churn::TimeToFailure={CONSTANT}",
    f"{ELECTION} --start=corrupt": "ElectionAgent::StartCorrupt=false",
    DAEMON: "fates=true pcap=true loss=0.1 period=50ms hold=1s ElectionAgent::MinInterval=5ms "
    "Election::ExpectedLoss=0.3 Election::RadioRange=40 FederatedNetwork::WanDelay=9ms",
    TABLE1: "SwimDetector::HealthLimit=1 FederatedNetwork::WanRate=1Mbps",
}


def rows(table):
    return [(run, setting) for run, settings in table.items() for setting in settings.split()]


def name_of(setting):
    return setting.partition("=")[0]


def spell(argument):
    bare = argument.removeprefix("--")
    is_ours = "::" in name_of(bare) and not bare.startswith("ns3::")
    return f"--ns3::ft::{bare}" if is_ours else f"--{bare}"


@pytest.fixture
def attempt(run, tmp_path):
    """attempt("program --flag ...", "more=flags") gives a Result in a folder of its own."""
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    made = []

    def run_command(command, *more):
        program, *flags = command.split()
        if any("rtt=" in flag for flag in (*flags, *more)):
            flags = [flag for flag in flags if not flag.startswith("--topology")]
        made.append(run(program, *map(spell, [*flags, *more]), out=f"out{len(made)}"))
        return made[-1]

    return run_command


def outcome(result):
    """All that a run wrote, but for its record of the settings."""
    if result.status == 1:
        return result.stderr
    summary = [result.summary[key] for key in ("metrics", "properties", "duration_ns")]
    files = {
        name: hashlib.sha256((result.out / name).read_bytes()).hexdigest()
        for name in result.summary["files"]
    }
    return json.dumps([summary, files])


@pytest.mark.parametrize(("command", "settings"), TAKES_EFFECT.items())
def test_each_setting_takes_effect_and_the_summary_repeats_the_run(attempt, command, settings):
    without = outcome(attempt(command))
    for setting in settings.split():
        changed = attempt(command, setting)
        assert changed.status != 1, changed.stderr
        assert outcome(changed) != without, setting

        recorded = [f"{name}={value}" for name, value in changed.summary["settings"].items()]
        recorded = [flag for flag in recorded if not flag.startswith("--out=")]
        program = command.split()[0]
        assert outcome(attempt(program, *recorded)) == outcome(changed), setting
        if twin := TWINS.get(name_of(setting)):
            value = re.sub(r"(\d+)%", r"0.\1", setting.partition("=")[2])
            assert outcome(attempt(command, f"{twin}={value}")) == outcome(changed), twin


@pytest.mark.parametrize(("command", "settings"), IS_REFUSED.items())
def test_a_setting_without_effect_is_refused(attempt, command, settings):
    for setting in settings.split():
        result = attempt(command, setting)
        assert result.status == 1, setting
        assert name_of(spell(setting)) in result.stderr
        assert not (result.out / "summary.json").exists()


def test_the_tables_leave_out_no_flag_and_no_attribute(run):
    tried = {name_of(setting) for _, setting in rows(TAKES_EFFECT)} | set(TWINS.values())
    tried |= {name_of(setting) for _, setting in rows(IS_REFUSED) if "Channel::" in setting}
    # Only a network of one's own has radios; the suite ft-moving-radios sets their range.
    tried.add("Election::RadioRange")
    for program in {command.split()[0] for command in TAKES_EFFECT}:
        usage = run(program, "--help", out=None).stdout.partition("General Arguments")[0]
        # Every run above has --out. test_mpi.py and test_protocols.py have the others.
        elsewhere = {"out", "mpi", "library", "node", "nodeTimeout", "nodeStderr", "jobs"}
        assert set(re.findall(r"^ +--(\w+):", usage, re.M)) - tried <= elsewhere, program
    declared = set()
    for path in [*(ROOT / "model").rglob("*.cc"), *(ROOT / "helper").glob("*.cc")]:
        for part in path.read_text().split('TypeId("ns3::ft::')[1:]:
            names = re.findall(r'\.AddAttribute\(\s*"(\w+)"', part)
            declared |= {part.partition('"')[0] + "::" + name for name in names}
    assert declared - tried == set()


def test_the_summary_has_what_ran_and_nothing_else(attempt):
    settings = attempt(f"{RIVAL} --detector=timeout").summary["settings"]
    assert settings["--heartbeat"] == settings["ns3::ft::RivalDetector::Period"] == "1s"
    assert not {"--replicas", "--mttf", "ns3::ft::DomainDetector::Period"} & settings.keys()
    assert attempt(BASE, "Wan::Loss=0.123456789").summary["settings"]["--wanLoss"] == "0.123456789"
    assert "--topology" not in attempt(BASE, "rtt=rtt.csv").summary["settings"]


@pytest.mark.parametrize("command", [ELECTION, DAEMON])
def test_an_elections_summary_has_what_ran(attempt, command):
    given = ["Election::Algorithm=doubling", "ElectionAgent::StartCorrupt=true", "period=0"]
    result = attempt(command, *given, "values=values.csv")
    settings = result.summary["settings"]
    assert result.summary["election"]["algorithm"] == settings["--algorithm"] == "doubling"
    assert (settings["--start"], settings["--maxNodes"]) == ("corrupt", "9")
    assert settings.get("--period") == (None if command == DAEMON else "100ms")


@pytest.mark.parametrize("program", ["ft-election-check", "ft-election-study"])
def test_the_elections_studies_refuse_an_attribute_that_they_would_not_use(run, program):
    result = run(program, "--ns3::ft::Election::Algorithm=doubling", out=None)
    assert result.status == 1 and "would have no effect" in result.stderr


def test_a_sweep_may_switch_off_what_another_setting_shapes(attempt):
    assert attempt(BASE, "wanBursts=0", "Wan::BurstLength=1s").status == 0
