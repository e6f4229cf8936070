"""Times z486xl beside other emulators, in turns, and prints the medians as a Markdown table.

Times are by the wall clock, from the program's start to its end, with no sound and no real
display. Every run's result is checked; a wrong one is not timed, and makes the exit status 1.
A run that takes over 15 s is not repeated. What is missing is skipped and listed.
Ctrl+C prints what has been measured.

  speed_int, speed_x87   test ROMs, from Z486XL_GOLDENS
  doom, quake            the timedemos with DOS's boot, from Z486XL_SOFTWARE (docs/compatibility.md)
  dzzee, demo            5 s of Dzzee's game and of the demo's cave, from a saved state
  cave, lightmap,        traces, from Z486XL_GOLDENS. Their real time is that of the RTL's clocks
  fill_tex, fill_zblend
  level, level_zipped    30 frames of Tomb Raider, likewise: unpacked first, and as it is stored
  demo_window            the demo's cave in a window, on Xvfb. A window never passes real time
  demo_upscaled          the same with --upscale 2
  idle                   the share of a core that a DOS prompt takes, in a window
  start                  from the start to the demo's menu
  events                 the trace cave, with its event log zipped
  profile                the profile of 0.5 s of the demo's cave, from a saved state
  breakpoint             1 s of that cave in the debugger, with a breakpoint that is not hit
  back_swap              a step back by a swap there; the mean of five
  far_goto               a far goto in two minutes of Doom's demos; the mean of five
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from . import table
from .dos import ROOT
from .emulators import Sample, Z486xl, peers
from .process import Failed, Skipped
from .targets import TARGETS, Target
from .workloads import RAISED_CLOCKS, RAISED_MHZ, WORKLOADS, Shared

LONG_RUN_S = 15

Runs = dict[str, Callable[[Path], Sample]]  # by emulator


def add_list(parser: argparse.ArgumentParser, option: str, known: Iterable[str]) -> None:
    choices = list(known)

    def parse(text: str) -> list[str]:
        names = [] if text == "none" else text.split(",")
        for name in names:
            if name not in choices:
                raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(choices)}")
        return names

    usage = f"some of {', '.join(choices)}, between commas, or none (all)"
    parser.add_argument(option, type=parse, default=choices, metavar="LIST", help=usage)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_list(parser, "--workloads", WORKLOADS)
    add_list(parser, "--peers", (peer.name for peer in peers(Path())))
    add_list(parser, "--timings", ("exact", "fast"))
    parser.add_argument("--runs", type=int, default=3, metavar="N", help="of each (%(default)s)")
    parser.add_argument("--threads", type=int, metavar="N", help="passed to z486xl")
    parser.add_argument(
        "--bin", type=Path, default=ROOT / "build/z486xl", metavar="FILE", help="(build/z486xl)"
    )
    parser.add_argument(
        "--release",
        type=Path,
        metavar="FILE",
        help="an earlier z486xl, to run beside each of ours. Version 0.1.0 needs the packages "
        "bochsbios and vgabios",
    )
    parser.add_argument(
        "--targets",
        action="store_true",
        help="run only what has a target, with its own options, beside --release and no other peer",
    )
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    if not args.bin.is_file():
        parser.error(f"{args.bin} is not there: build it, or use --bin")
    if args.release and not args.release.is_file():
        parser.error(f"{args.release} is not there")
    args.bin = args.bin.resolve()
    return args


@dataclass
class Bench:
    args: argparse.Namespace
    results: table.Results = field(default_factory=dict)
    left_out: dict[str, list[str]] = field(default_factory=dict)  # by reason
    failed: bool = False

    def ours(self, name: str, *options: str) -> list[Z486xl]:
        threads = [f"--threads={self.args.threads}"] if self.args.threads else []
        programs = {table.OURS: self.args.bin, table.RELEASE: self.args.release}
        return [
            Z486xl(f"{title} {name}".strip(), program.resolve(), [*threads, *options])
            for title, program in programs.items()
            if program
        ]

    def plan(self, name: str) -> Runs:
        workload = WORKLOADS[name]
        ours = [each for mode in self.args.timings for each in self.ours(mode, f"--timing={mode}")]
        others = [peer for peer in peers(self.args.bin) if peer.name in self.args.peers]
        if isinstance(workload, Shared):
            return {each.name: partial(workload.run, each) for each in [*ours, *others]}
        if others:
            self.left_out.setdefault(f"Without peers, since {workload.why}", []).append(name)
        if workload.raised and "fast" in self.args.timings:
            ours += self.ours(f"fast, {RAISED_MHZ} MHz", "--timing=fast", *RAISED_CLOCKS)
        return {each.name: partial(workload.run, each) for each in ours}

    def plan_target(self, target: Target) -> Runs:
        run = WORKLOADS[target.workload].run
        return {each.name: partial(run, each) for each in self.ours("", *target.options)}

    def measure(self, workload: str, runs: Runs) -> None:
        """Emulators take turns, so that a change in the host's load falls on all of them."""
        results = self.results.setdefault(workload, {})
        for _ in range(self.args.runs):
            for emulator, run in list(runs.items()):
                what = f"{workload} on {emulator}"
                began = time.perf_counter()
                try:
                    with tempfile.TemporaryDirectory() as folder:
                        sample = run(Path(folder))
                except (Skipped, Failed, OSError) as error:
                    skipped = isinstance(error, Skipped)
                    self.failed |= not skipped
                    reason = f"{'Skipped' if skipped else 'FAILED'}, {error}"
                    self.left_out.setdefault(reason, []).append(what)
                    del runs[emulator]
                    results.pop(emulator, None)
                    print(f"{what}: {reason}", file=sys.stderr)
                else:
                    results.setdefault(emulator, []).append(sample)
                    print(f"{what}: {sample.usage.seconds:.2f} s", file=sys.stderr)
                    if time.perf_counter() - began > LONG_RUN_S:
                        del runs[emulator]


def main() -> int:
    bench = Bench(parse_arguments())
    args = bench.args
    heading = f"{table.host()}, load {os.getloadavg()[0]:.1f}. Runs of each: up to {args.runs}."
    try:
        if args.targets:
            for target in TARGETS:
                if target.workload in args.workloads:
                    bench.measure(target.name, bench.plan_target(target))
        else:
            for workload in args.workloads:
                bench.measure(workload, bench.plan(workload))
    except KeyboardInterrupt:
        heading += " Interrupted, so the last workload has fewer."
    goals = {target.name: target.goal for target in TARGETS}
    results = bench.results
    figures = table.against_targets(results, goals) if args.targets else table.markdown(results)
    print(f"{heading}\n\n{figures}\n")
    for reason, names in bench.left_out.items():
        print(f"- {reason}: {', '.join(names)}")
    return int(bench.failed)
