"""The event log, the profiler and the debugger. All need exact timing."""

import os
from contextlib import AbstractContextManager
from pathlib import Path

from .dos import DosProgram, goldens_path
from .emulators import CLOCK_HZ, Sample, Z486xl
from .process import Failed, Skipped, expect
from .prompt import Prompt, open_prompt

# The CRC-32 and the length of the cave's log, as a gzip file ends with them.
CAVE_LOG_TRAILER = bytes.fromhex("46e3505d e226a445")
PROFILED_MS = 500
STEPS_BACK = 5
HISTORY_S = 120
DOOM_DEMOS = DosProgram(["DOOM -nosound"], "doom")


def need_exact(emulator: Z486xl) -> None:
    if "--timing=exact" not in emulator.options:
        raise Skipped("it needs exact timing")


def save_cave(emulator: Z486xl, folder: Path) -> str:
    """Fast timing is the quickest way there."""
    need_exact(emulator)
    fast = Z486xl(emulator.name, emulator.binary, ["--timing=fast"])
    _, report = fast.report(folder, "--stop-after=4s", "--save-state=cave.state")
    expect("voodoo", report["display"])
    return "cave.state"


def debug(emulator: Z486xl, folder: Path, subject: str | Path) -> AbstractContextManager[Prompt]:
    return open_prompt([emulator.binary, "debug", subject, *emulator.options, "--headless"], folder)


def events(emulator: Z486xl, folder: Path) -> Sample:
    need_exact(emulator)
    cave = goldens_path("sst/traces/cave.bin.gz")
    usage, _ = emulator.report(folder, "replay", cave, "--events=log.tsv.gz")
    with (folder / "log.tsv.gz").open("rb") as log:
        log.seek(-len(CAVE_LOG_TRAILER), os.SEEK_END)
        if log.read() != CAVE_LOG_TRAILER:
            raise Failed("the log is not that of version 0.1.0")
    return Sample(usage)


def profile(emulator: Z486xl, folder: Path) -> Sample:
    state = save_cave(emulator, folder)
    usage, report = emulator.report(folder, "profile", state, f"--stop-after={PROFILED_MS}ms")
    clocks = report["total"]["clocks"]
    if clocks < 0.99 * PROFILED_MS * CLOCK_HZ / 1000:
        raise Failed(f"the profile covers only {clocks} clocks")
    return Sample(usage, PROFILED_MS / 1000)


def breakpoint_not_hit(emulator: Z486xl, folder: Path) -> Sample:
    with debug(emulator, folder, save_cave(emulator, folder)) as prompt:
        expect("0x500000", prompt.say("break 0x500000").output.lower())
        usage = prompt.say("step 1s")
    expect(f"Clock {5 * CLOCK_HZ}:", usage.output)
    return Sample(usage, 1)


def back_swap(emulator: Z486xl, folder: Path) -> Sample:
    with debug(emulator, folder, save_cave(emulator, folder)) as prompt:
        prompt.say("step 500ms")
        usage = prompt.say(*["back swap"] * STEPS_BACK)
    if usage.output.count(" is shown") != STEPS_BACK:
        raise Failed(f"not every step found a swap: {usage.output[-200:]!r}")
    return Sample(usage)


def far_goto(emulator: Z486xl, folder: Path) -> Sample:
    need_exact(emulator)
    disk = DOOM_DEMOS.make_disk(emulator.binary, folder, stop=False)
    clocks = [HISTORY_S * CLOCK_HZ * tenths // 10 for tenths in (6, 5, 4, 3, 2)]
    with debug(emulator, folder, disk) as prompt:
        prompt.say(f"step {HISTORY_S}s")
        usage = prompt.say(*(f"goto {clock}" for clock in clocks))
    for clock in clocks:
        expect(f"Clock {clock}:", usage.output)
    return Sample(usage)
