"""What is timed, and how its result is checked."""

import csv
import gzip
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from .dos import DosProgram, goldens_path
from .emulators import CLOCK_HZ, Emulator, Sample, Z486xl
from .process import Failed, expect

SCENE_S = 5
RAISED_MHZ = 200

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


def trace(name: str, emulator: Z486xl, folder: Path) -> Sample:
    row = golden_row("sst/golden.tsv", "trace", name)
    packed = goldens_path(f"sst/traces/{name}.bin.gz")
    with gzip.open(packed) as source, (folder / "trace.bin").open("wb") as unpacked:
        shutil.copyfileobj(source, unpacked)
    usage, report = emulator.report(folder, "replay", "trace.bin")
    timed = ["clocks"] if "--timing=exact" in emulator.options else []
    for column in ["crc_color0", "crc_color1", "crc_aux", "pixelsIn", *timed]:
        if str(report[column]) != row[column]:
            raise Failed(f"{column} is {report[column]}, but {row[column]} on the RTL")
    return Sample(usage, int(row["clocks"]) / CLOCK_HZ, (int(row["pixelsIn"]) / 1e6, "M pixels"))


def scene(emulator: Z486xl, folder: Path, way_in: str, triangles: int, *disk: Path) -> Sample:
    """Times the seconds that follow a script. Each frame has at least so many triangles."""
    (folder / "script").write_text(way_in)
    _, before = emulator.report(folder, *disk, "--script=script", "--save-state=state")
    usage, after = emulator.report(folder, "--load-state=state", f"--stop-after={SCENE_S}s")
    frames, drawn = (after[key] - before[key] for key in ("swaps", "triangles"))
    on_voodoo = before["display"] == after["display"] == "voodoo"
    if not on_voodoo or frames < SCENE_S or drawn < triangles * frames:
        raise Failed(f"{frames} frames and {drawn} triangles are not the scene")
    return Sample(usage, (after["clocks"] - before["clocks"]) / CLOCK_HZ, (frames, "frames"))


def dzzee(emulator: Z486xl, folder: Path) -> Sample:
    disk = DZZEE.make_disk(emulator.binary, folder, stop=False)
    return scene(emulator, folder, "wait 12s\nkey space\nwait 1s\n", 100, disk)


def demo_cave(emulator: Z486xl, folder: Path) -> Sample:
    return scene(emulator, folder, "wait 4s\n", 1000)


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
NO_TRACES = "no peer replays traces"

WORKLOADS: dict[str, Workload] = {
    "speed_int": Shared(partial(speed_rom, "speed_int")),
    "speed_x87": Shared(partial(speed_rom, "speed_x87")),
    "doom": Shared(partial(timedemo, DOOM, 2134, "timed {} gametics")),
    "quake": Shared(partial(timedemo, QUAKE, 969, "{} frames")),
    "dzzee": OursAlone(dzzee, NO_DAC_CLOCK),
    "demo": OursAlone(demo_cave, NO_DAC_CLOCK, raised=True),
    **{
        name: OursAlone(partial(trace, name), NO_TRACES)
        for name in ("cave", "lightmap", "fill_tex", "fill_zblend")
    },
    "idle": Shared(idle),
    "start": OursAlone(start, "it is the start of our own demo"),
}
