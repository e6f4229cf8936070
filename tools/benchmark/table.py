"""The results, as Markdown."""

import os
import platform
import re
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from .emulators import Sample

YARDSTICK = "dosbox-normal"
OURS, RELEASE = "z486xl", "release"  # how their emulators' names begin
COLUMNS = (
    "Workload",
    "Emulator",
    "Median",
    "Range",
    "Rate",
    "Times real time",
    f"Times {YARDSTICK}",
    "Times the release",
    "Peak MiB",
)
TARGET_COLUMNS = (
    "Workload",
    "Target",
    "The release",
    "z486xl",
    "Times the release",
    "By processor time",
    "Rate",
    "Times real time",
    "Peak MiB",
)

Results = dict[str, dict[str, list[Sample]]]  # by workload, then by emulator


def host() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} threads"


def cost(sample: Sample) -> float:
    share = sample.usage.core_share
    return sample.usage.seconds if share is None else 100 * share


def cells(samples: list[Sample], *others: list[Sample] | None) -> list[str]:
    first = samples[0]
    costs = [cost(sample) for sample in samples]
    middle = median(costs)
    is_time = first.usage.core_share is None
    return [
        f"{middle:.3f} s" if is_time else f"{middle:.1f}% of a core",
        f"{min(costs):.2f} to {max(costs):.2f}" if len(costs) > 1 else "",
        f"{first.work[0] / middle:.1f} {first.work[1]}/s" if first.work else "",
        f"{first.guest_seconds / middle:.2f}" if first.guest_seconds else "",
        *(f"{median(map(cost, each)) / middle:.2f}" if each and is_time else "" for each in others),
        f"{max(sample.usage.peak_mib for sample in samples):.0f}",
    ]


def lay_out(columns: Sequence[str], text_columns: int, rows: list[list[str]]) -> str:
    rule = ["---"] * text_columns + ["--:"] * (len(columns) - text_columns)
    return "\n".join(f"| {' | '.join(row)} |" for row in [columns, rule, *rows])


def against_targets(results: Results, goals: dict[str, str]) -> str:
    """Processor time is the steadier measure on a busy host, but gives threads no credit."""

    def busy(samples: list[Sample]) -> float:
        return median(sample.usage.processor_seconds for sample in samples)

    rows = []
    for name, by_emulator in results.items():
        if ours := by_emulator.get(OURS):
            release = by_emulator.get(RELEASE)
            seconds, _, rate, real_time, ratio, peak = cells(ours, release)
            theirs = cells(release)[0] if release else ""
            busy_ratio = f"{busy(release) / busy(ours):.2f}" if release else ""
            row = [theirs, seconds, ratio, busy_ratio, rate, real_time, peak]
            rows.append([name, goals[name], *row])
    return lay_out(TARGET_COLUMNS, 2, rows)


def markdown(results: Results) -> str:
    rows = []
    for workload, by_emulator in results.items():
        for emulator, samples in by_emulator.items():
            release = by_emulator.get(RELEASE + emulator.removeprefix(OURS))
            rows.append([workload, emulator, *cells(samples, by_emulator.get(YARDSTICK), release)])
    return lay_out(COLUMNS, 2, rows)
