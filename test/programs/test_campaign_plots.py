# SPDX-License-Identifier: GPL-2.0-only
"""A campaign's figures."""

import pandas as pd
import pytest
from python_package import ft

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


def draw(option, values, metric="messages.sent", mean=5.0):
    from fault_tolerance.campaign.plot import plot

    rows = pd.DataFrame({option: values, "mean": mean, "low": 0.9 * mean, "high": 1.1 * mean})
    return plot(rows, metric, option, []).axes[0]


@pytest.mark.parametrize(
    ("option", "values", "label", "places"),
    [
        ("wan_loss", [0.1, 0], "WAN loss", [0, 0.1]),
        ("wanLoss", ["0", "0.1", "0.3"], "WAN loss", [0, 0.1, 0.3]),
        ("load", ["5%", "50%"], "load (%)", [5, 50]),
        ("heartbeat", ["50ms", "0.2s"], "heartbeat (ms)", [50, 200]),
        ("heartbeat", [0.05, 0.2], "heartbeat (ms)", [50, 200]),
        ("mttf", [30, "2min"], "MTTF (s)", [30, 120]),
        ("ns3::ft::DomainDetector::MaxStall", [0.001, 0.002], "max stall (ms)", [1, 2]),
        ("FederatedNetwork::WanRate", ["500kbps", "2Mbps"], "WAN rate (Mbit/s)", [0.5, 2]),
    ],
)
def test_a_quantity_gets_its_unit_and_a_line(option, values, label, places):
    axes = draw(option, values)
    line = axes.containers[0][0]
    assert (axes.get_xlabel(), list(line.get_xdata())) == (label, pytest.approx(places))
    assert line.get_linestyle() == "-" and axes.get_legend() is None


@pytest.mark.parametrize(
    ("values", "ticks"),
    [
        (["ring:4", "star:4"], ["ring:4", "star:4"]),
        ([False, True], ["False", "True"]),
        ([None, 3], ["default", "3"]),
        (["5", "$x$"], ["5", "$x$"]),
    ],
)
def test_no_line_joins_categories(values, ticks):
    axes = draw("choice", values)
    assert [tick.get_text() for tick in axes.get_xticklabels()] == ticks
    assert axes.containers[0][0].get_linestyle() == "None"


def test_a_category_without_a_value_says_so():
    axes = draw("detector", ["swim", "phi"], "remote.detection_time.mean_ns", float("nan"))
    assert [text.get_text() for text in axes.texts] == ["no value"] * 2


@pytest.mark.parametrize(
    ("metric", "mean", "label", "shown"),
    [
        ("remote.detection_time.p99_ns", 2.5e9, "remote detection time, p99 (s)", 2.5),
        ("traffic.wan.bytes", 3e6, "traffic WAN (MB)", 3),
        ("right_leader.time_share", 0.9, "right leader time share (%)", 90),
        ("self_halts.count", 4.0, "self halts, count", 4),
    ],
)
def test_a_metric_gets_its_unit(metric, mean, label, shown):
    axes = draw("hosts", [2, 4], metric, mean)
    assert (axes.get_ylabel(), axes.containers[0][0].get_ydata()[0]) == (
        label,
        pytest.approx(shown),
    )


def test_points_that_set_different_options(tmp_path):
    points = [
        {"topology": "ring:4"},
        {"topology": "ring:4", "max_nodes": 8},
        {"topology": "star:4", "algorithm": "doubling"},
    ]
    campaign = ft.sweep(ft.Election(), points, seeds=2, out=tmp_path / "campaign")
    figure = campaign.plot("right_leader.time_share")
    axes = figure.axes[0]
    assert axes.get_legend_handles_labels()[1] == ["default", "max nodes 8", "algorithm doubling"]
    first, second, third = (series[0].get_xdata()[0] for series in axes.containers)
    assert -0.5 < first < second < 0.5 and third == 1
    figure.savefig(tmp_path / "figure.pdf")
    assert b"/Type3" not in (tmp_path / "figure.pdf").read_bytes()
