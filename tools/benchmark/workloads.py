"""What is timed, and how its result is checked."""

import csv
import gzip
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from . import tool_workloads
from .dos import DosProgram, goldens_path
from .emulators import CLOCK_HZ, Emulator, Sample, Z486xl
from .process import Failed, Skipped, expect, run

SCENE_S = 5
RAISED_MHZ = 200
RAISED_CLOCKS = [f"--{chip}-mhz={RAISED_MHZ}" for chip in ("cpu", "sst")]
LEVEL_CRC = "6205d3c4"

# A "wait" holds the commands after it back for a frame. "quit" asks first, except in the console.
# Without "startdemos", Quake looks for a next demo at this one's end, and prints no result.
QUAKE_COMMANDS = b"timedemo demo1\nstartdemos demo1\n" + b"wait\n" * 990 + b"toggleconsole\nquit\n"

DOOM = DosProgram(["DOOM -nosound -timedemo demo3 >OUT.TXT"], "doom")
QUAKE = DosProgram(
    ["QUAKE -nosound -nocdaudio -stdvid -condebug +exec bench.cfg"],
    "quake",
    files={"ID1/BENCH.CFG": QUAKE_COMMANDS},
    log="ID1/QCONSOLE.LOG",
)
DZZEE = DosProgram(["DZZE3DFX"], "dzzee")
PROMPT = DosProgram(["ECHO ready>OUT.TXT"])


def golden_row(table: str, key: str, name: str) -> dict[str, str]:
    with goldens_path(table).open(newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row[key] == name:
                return row
    raise Failed(f"{table} has no row for {name}")


def speed_rom(name: str, emulator: Emulator, folder: Path) -> Sample:
    row = golden_row("cpu/speed.tsv", "rom", name)
    text = row["text"].removesuffix("\\n")
    sample = emulator.run_rom(name, text, folder)
    expect(text, sample.usage.output)
    return replace(sample, work=(int(row["instructions"]) / 1e6, "M instructions"))


def timedemo(
    program: DosProgram, frames: int, text: str, emulator: Emulator, folder: Path
) -> Sample:
    sample = emulator.run_dos(program, folder)
    expect(text.format(frames), sample.usage.output)
    return replace(sample, work=(frames, "frames"))


def idle(emulator: Emulator, folder: Path) -> Sample:
    sample = emulator.run_dos(PROMPT, folder, idle=True)
    expect("ready", sample.usage.output)
    return sample


def unpack(packed: str, folder: Path, name: str) -> None:
    with gzip.open(goldens_path(packed)) as source, (folder / name).open("wb") as unpacked:
        shutil.copyfileobj(source, unpacked)


def trace(name: str, emulator: Z486xl, folder: Path) -> Sample:
    row = golden_row("sst/golden.tsv", "trace", name)
    unpack(f"sst/traces/{name}.bin.gz", folder, "trace.bin")
    usage, report = emulator.report(folder, "replay", "trace.bin")
    timed = ["clocks"] if "--timing=exact" in emulator.options else []
    for column in ["crc_color0", "crc_color1", "crc_aux", "pixelsIn", *timed]:
        if str(report[column]) != row[column]:
            raise Failed(f"{column} is {report[column]}, but {row[column]} on the RTL")
    return Sample(usage, int(row["clocks"]) / CLOCK_HZ, (int(row["pixelsIn"]) / 1e6, "M pixels"))


def level(emulator: Z486xl, folder: Path, *, zipped: bool = False) -> Sample:
    """The RTL has not drawn this trace, so the check is the picture of version 0.1.0."""
    for name in () if zipped else ("trace.bin", "state.bin"):
        unpack(f"sst/level/{name}.gz", folder, name)
    usage, report = emulator.report(folder, "replay", goldens_path("sst/level") if zipped else ".")
    if report["crc_display"] != LEVEL_CRC:
        raise Failed(f"crc_display is {report['crc_display']}, not {LEVEL_CRC}")
    return Sample(usage, work=(report["pixelsIn"] / 1e6, "M pixels"))


def scene(
    emulator: Z486xl,
    folder: Path,
    way_in: str,
    triangles: int,
    *disk: Path,
    shown: tuple[str, ...] | None = None,
) -> Sample:
    """Times the seconds that follow a script. Each frame has at least so many triangles.

    With `shown`, they run in a window, with these options.
    """
    (folder / "script").write_text(way_in)
    _, before = emulator.report(folder, *disk, "--script=script", "--save-state=state")
    words = ("--load-state=state", f"--stop-after={SCENE_S}s")
    if shown is None:
        usage, after = emulator.report(folder, *words)
    else:
        usage, after = emulator.report_from_window(folder, *words, *shown)
    frames, drawn = (after[key] - before[key] for key in ("swaps", "triangles"))
    on_voodoo = before["display"] == after["display"] == "voodoo"
    if not on_voodoo or frames < SCENE_S or drawn < triangles * frames:
        raise Failed(f"{frames} frames and {drawn} triangles are not the scene")
    return Sample(usage, (after["clocks"] - before["clocks"]) / CLOCK_HZ, (frames, "frames"))


def dzzee(emulator: Z486xl, folder: Path) -> Sample:
    disk = DZZEE.make_disk(emulator.binary, folder, stop=False)
    return scene(emulator, folder, "wait 24s\nkey space\nwait 2s\n", 100, disk)


def demo_cave(emulator: Z486xl, folder: Path) -> Sample:
    return scene(emulator, folder, "wait 4s\n", 1000)


def demo_window(emulator: Z486xl, folder: Path) -> Sample:
    return scene(emulator, folder, "wait 4s\n", 1000, shown=())


def demo_upscaled(emulator: Z486xl, folder: Path) -> Sample:
    if "--timing=fast" not in emulator.options:
        raise Skipped("--upscale needs fast timing")
    if "--upscale" not in run([emulator.binary, "--help"], folder).output:
        raise Skipped("this version has no --upscale")
    return scene(emulator, folder, "wait 4s\n", 1000, shown=("--upscale=2",))


def start(emulator: Z486xl, folder: Path) -> Sample:
    (folder / "script").write_text('wait-text "Cave" 10s\n')
    usage, _ = emulator.report(folder, "--script=script")
    return Sample(usage)


@dataclass
class Shared:
    """Every emulator can run it."""

    run: Callable[[Emulator, Path], Sample]


@dataclass
class OursAlone:
    run: Callable[[Z486xl, Path], Sample]
    why: str
    raised: bool = False  # also with the clocks raised


Workload = Shared | OursAlone

NO_DAC_CLOCK = "only Bochs has a Voodoo, and it stops unless the guest sets the DAC's clock first"
OUR_TOOLS = "they time our profiler and debugger"
NO_TRACES = "no peer replays traces"

WORKLOADS: dict[str, Workload] = {
    "speed_int": Shared(partial(speed_rom, "speed_int")),
    "speed_x87": Shared(partial(speed_rom, "speed_x87")),
    "doom": Shared(partial(timedemo, DOOM, 2134, "timed {} gametics")),
    "quake": Shared(partial(timedemo, QUAKE, 969, "{} frames")),
    "dzzee": OursAlone(dzzee, NO_DAC_CLOCK),
    "demo": OursAlone(demo_cave, NO_DAC_CLOCK, raised=True),
    "demo_window": OursAlone(demo_window, NO_DAC_CLOCK),
    "demo_upscaled": OursAlone(demo_upscaled, NO_DAC_CLOCK, raised=True),
    "level": OursAlone(level, NO_TRACES),
    "level_zipped": OursAlone(partial(level, zipped=True), NO_TRACES),
    **{
        name: OursAlone(partial(trace, name), NO_TRACES)
        for name in ("cave", "lightmap", "fill_tex", "fill_zblend")
    },
    "idle": Shared(idle),
    "start": OursAlone(start, "it is the start of our own demo"),
    "events": OursAlone(tool_workloads.events, NO_TRACES),
    "profile": OursAlone(tool_workloads.profile, OUR_TOOLS),
    "breakpoint": OursAlone(tool_workloads.breakpoint_not_hit, OUR_TOOLS),
    "back_swap": OursAlone(tool_workloads.back_swap, OUR_TOOLS),
    "far_goto": OursAlone(tool_workloads.far_goto, OUR_TOOLS),
}
