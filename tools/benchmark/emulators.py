"""How each emulator runs a ROM and a DOS program. Each run has an empty folder of its own."""

import json
import shutil
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .dos import DosProgram, goldens_path
from .process import Command, Failed, Skipped, Usage, run, settled_core_share, virtual_screen

CLOCK_HZ = 100_000_000
RAM_MIB = 16

Report = dict[str, Any]


@dataclass
class Sample:
    usage: Usage
    guest_seconds: float | None = None
    work: tuple[float, str] | None = None  # how much was done, and of what


def rom_path(name: str) -> Path:
    return goldens_path(f"cpu/roms/{name}.bin")


def need_command(command: str, package: str) -> str:
    if not shutil.which(command):
        raise Skipped(f"needs the package {package}")
    return command


@dataclass
class Emulator(ABC):
    name: str

    @abstractmethod
    def run_rom(self, name: str, text: str, folder: Path) -> Sample:
        """The output is what the ROM printed. `text` is what it prints last."""

    @abstractmethod
    def run_dos(self, program: DosProgram, folder: Path, *, idle: bool = False) -> Sample:
        """The output is the program's log. With `idle`, the prompt that follows is watched."""


@dataclass
class Z486xl(Emulator):
    binary: Path
    options: list[str]

    def report(self, folder: Path, *words: str | Path) -> tuple[Usage, Report]:
        usage = run([self.binary, *words, *self.options, "--headless", "--report=-"], folder)
        return usage, json.loads(usage.output)

    def report_from_window(self, folder: Path, *words: str | Path) -> tuple[Usage, Report]:
        with virtual_screen(need_command("Xvfb", "xvfb"), folder) as display:
            desktop = ["env", f"DISPLAY={display}", "SDL_VIDEODRIVER=x11"]
            usage = run([*desktop, self.binary, *words, *self.options, "--report=-"], folder)
        return usage, json.loads(usage.output)

    def run_to_halt(self, folder: Path, *words: str | Path) -> Sample:
        usage, report = self.report(folder, *words, "--stop-on-halt", "--stop-after=5min")
        if report["stop"] != "halt":
            raise Failed("the guest did not finish")
        return Sample(usage, report["clocks"] / CLOCK_HZ)

    def run_rom(self, name: str, text: str, folder: Path) -> Sample:
        rom = f"--bios={rom_path(name)}"
        sample = self.run_to_halt(
            folder, rom, "--vga-bios=none", "--cpu-profile=2026-08", "--port-log=ports"
        )
        writes = [line.split() for line in (folder / "ports").read_text().splitlines()]
        sample.usage.output = "".join(chr(int(byte, 16)) for _, to, byte in writes if to == "e9")
        return sample

    def run_dos(self, program: DosProgram, folder: Path, *, idle: bool = False) -> Sample:
        disk = program.make_disk(self.binary, folder, stop=not idle)
        if idle:
            command: Command = [self.binary, disk, *self.options]
            sample = Sample(run(command, folder, watch=settled_core_share))
        else:
            sample = self.run_to_halt(folder, disk)
        sample.usage.output = program.log_on_disk(self.binary, folder)
        return sample


@dataclass
class Dosbox(Emulator):
    core: str

    def run_folder(self, program: DosProgram, folder: Path, cycles: str, idle: bool) -> Sample:
        command = [need_command("dosbox", "dosbox"), "-conf", "run.conf"]
        files = program.make_folder(folder)
        settings = [
            *("[dosbox]", f"memsize={RAM_MIB}"),
            *("[cpu]", f"core={self.core}", f"cycles={cycles}"),
            *("[mixer]", "nosound=true", "[midi]", "mididevice=none"),
            *("[autoexec]", "mount c .", "c:", "cd RUN", *program.commands),
            "" if idle else "exit",
        ]
        (folder / "run.conf").write_text("\n".join(settings) + "\n")
        usage = run(command, folder, watch=settled_core_share if idle else None)
        usage.output = (files / program.log).read_text(encoding="cp437")
        return Sample(usage)

    def run_rom(self, name: str, text: str, folder: Path) -> Sample:
        """DOSBox takes no BIOS, so it runs the same code as a DOS program."""
        code = goldens_path(f"cpu/dos/{name}.com").read_bytes()
        program = DosProgram(["SPEED >OUT.TXT"], files={"SPEED.COM": code})
        # More than any host can do. "max" would take a part of so short a run to speed up.
        return self.run_folder(program, folder, "fixed 5000000", idle=False)

    def run_dos(self, program: DosProgram, folder: Path, *, idle: bool = False) -> Sample:
        return self.run_folder(program, folder, "auto" if idle else "max 100%", idle)


@dataclass
class WholePc(Emulator):
    """A peer that takes ROMs and disks as we do."""

    mkdisk: Path

    @abstractmethod
    def command(self, folder: Path, rom: Path | None) -> Command:
        """Without a ROM, it boots disk.img. Port E9 goes to standard output."""

    def run_rom(self, name: str, text: str, folder: Path) -> Sample:
        return Sample(run(self.command(folder, rom_path(name)), folder, until=text))

    def run_dos(self, program: DosProgram, folder: Path, *, idle: bool = False) -> Sample:
        command = self.command(folder, None)
        program.make_disk(self.mkdisk, folder, stop=not idle)
        # Both peers answer STOP.COM with status 1.
        usage = run(command, folder, status=1, watch=settled_core_share if idle else None)
        usage.output = program.log_on_disk(self.mkdisk, folder)
        return Sample(usage)


class Qemu(WholePc):
    def command(self, folder: Path, rom: Path | None) -> Command:
        return [
            need_command("qemu-system-i386", "qemu-system-x86"),
            *("-accel", "tcg", "-cpu", "486", "-m", str(RAM_MIB), "-nodefaults"),
            *("-vga", "std", "-display", "none", "-debugcon", "stdio"),
            *("-device", "isa-debug-exit,iobase=0xf4"),
            *(("-bios", str(rom)) if rom else ("-drive", "file=disk.img,format=raw,cache=unsafe")),
        ]


class Bochs(WholePc):
    def command(self, folder: Path, rom: Path | None) -> Command:
        settings = [
            f"megs: {RAM_MIB}",
            "cpu: model=pentium, ips=100000000",
            "clock: sync=none",
            "display_library: sdl2",
            "sound: driver=dummy",
            "port_e9_hack: enabled=1",
            "panic: action=fatal",
            f'romimage: file="{rom or "/usr/share/bochs/BIOS-bochs-legacy"}"',
            "vgaromimage: file=/usr/share/vgabios/vgabios.bin",
        ]
        if not rom:
            settings += ["ata0-master: type=disk, path=disk.img, mode=flat", "boot: disk"]
        (folder / "bochsrc").write_text("\n".join(settings) + "\n")
        (folder / "debugger").write_text("continue\n")  # Debian's build starts in its debugger
        return [need_command("bochs", "bochs-sdl"), "-q", "-f", "bochsrc", "-rc", "debugger"]


def peers(mkdisk: Path) -> list[Emulator]:
    return [
        Dosbox("dosbox-normal", "normal"),
        Dosbox("dosbox-dynamic", "dynamic"),
        Bochs("bochs", mkdisk),
        Qemu("qemu", mkdisk),
    ]
