"""The check of includes, with a planted fault for each of its rules."""

import subprocess
import sys

import pytest
from conftest import ROOT

CLEAN = {
    "model/base/ft-ids.h": "",
    "model/base/ft-time.h": '#include "ns3/nstime.h"',
    "model/runtime/ft-process.h": '#include "ns3/ft-ids.h"',
    "model/experiment/ft-checker.h": '#include "ns3/ft-process.h"',
    "model/protocols/own/monitors/ft-own-checker.h": '#include "ns3/ft-checker.h"',
}


@pytest.mark.parametrize(
    ("planted", "cause"),
    [
        ({}, ""),
        ({"model/base/ft-text.h": '#include "ns3/ft-process.h"'}, "comes after it"),
        ({"model/protocols/own/ft-core.h": '#include "ns3/ft-checker.h"'}, "comes after it"),
        ({"model/protocols/own/ft-core.h": '#include "ft-own-checker.h"'}, "comes after it"),
        ({"model/base/ft-ids.h": '#include "ns3/ft-time.h"'}, "reaches ns-3"),
        ({"model/other/ft-new.h": ""}, "not in the order"),
        ({"helper/ft-ids.h": ""}, "its name is taken"),
    ],
)
def test_includes(tmp_path, planted, cause):
    for name, text in (CLEAN | planted).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    command = [sys.executable, ROOT / ".ci/includes.py", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == (1 if cause else 0) and cause in done.stderr
