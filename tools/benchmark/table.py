"""The results, as Markdown."""

import os
import platform
import re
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


def markdown(results: Results) -> str:
    rows = [list(COLUMNS), ["---"] * 2 + ["--:"] * (len(COLUMNS) - 2)]
    for workload, by_emulator in results.items():
        for emulator, samples in by_emulator.items():
            release = by_emulator.get(RELEASE + emulator.removeprefix(OURS))
            rows.append([workload, emulator, *cells(samples, by_emulator.get(YARDSTICK), release)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
