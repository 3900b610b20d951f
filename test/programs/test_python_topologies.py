"""Link fields, round trips and the names of vertices, from Python and in campaigns."""

import networkx as nx
import pandas as pd
import pytest
from python_package import ft


def delays_ms(result):
    return list(result.links.delay_ns / 1e6)


def test_link_fields_give_a_weight_its_meaning(tmp_path):
    graph = nx.Graph([("a", "b", {"weight": 30})])
    federation = ft.Federation(graph, hosts=1, duration=1)
    assert federation.run().summary["topology"]["unused_fields"] == ["weight"]
    assert delays_ms(federation.run(link_fields={"weight": "rtt"})) == [15]

    (tmp_path / "net").write_text("L1 a b 30 0.25\n")
    fields = "1:ignore,2:source,3:target,4:delay,5:loss"
    read = ft.read_topology(tmp_path / "net", fields)
    assert list(read.edges(data=True)) == [("a", "b", {"delay": 30, "loss": 0.25})]
    assert ft.Election(tmp_path / "net", link_fields=fields).number_of("b") == 1


def test_round_trips_may_be_pairs_whose_sites_have_names():
    pairs = pd.DataFrame({"from": ["Bern", "Bern"], "to": ["Graz", "Linz"], "value": [30, 8]})
    result = ft.Election(rtt=pairs, faults=[(1, "crash", "Linz")]).run()
    assert delays_ms(result) == [15, 4]
    assert list(result.events.query("event == 'crash'").node) == [2]


def first_delay(result):
    return {"delay_ms": delays_ms(result)[0]}


def test_a_campaign_varies_link_fields(tmp_path):
    (tmp_path / "net").write_text("a b 30\n")
    election = ft.Election(tmp_path / "net")
    with pytest.raises(ft.InputError, match="--linkFields=3:delay"):
        election.run()
    fields = {"link_fields": ["3:delay", "3:rtt", "3:ignore"]}
    campaign = ft.sweep(election, fields, seeds=1, out=tmp_path / "campaign", measure=first_delay)
    assert list(campaign.of("delay_ms")["mean"]) == [30, 15, 5]
