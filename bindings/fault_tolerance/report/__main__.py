# SPDX-License-Identifier: GPL-2.0-only
"""python -m fault_tolerance.report DIR..."""

import argparse
import sys

from ..commands import run_command
from ..results import ResultError
from . import write_report


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="report", description="Draws each result folder as DIR/report/index.html."
    )
    parser.add_argument("folders", metavar="DIR", nargs="+", help="the --out folder of a run")
    status = 0
    for folder in parser.parse_args().folders:
        try:
            print(f"Report: {write_report(folder)}")
        except ResultError as error:
            print(f"error: {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    run_command(main)
