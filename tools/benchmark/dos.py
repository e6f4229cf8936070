"""DOS programs, as a folder for DOSBox and as a FreeDOS disk for the others."""

import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from .process import Skipped, run

ROOT = Path(__file__).resolve().parents[2]

# STOP.COM ends whichever emulator it runs in.
STOP_PROGRAM = (
    bytes.fromhex(
        "b40d cd21"  # mov ah, 0Dh; int 21h: write DOS's buffers out
        "ba0089 be1501 b90800 f36e"  # rep outsb of the word below to port 8900h: Bochs exits
        "b000 e6f4"  # mov al, 0; out F4h, al: QEMU exits
        "fa f4"  # cli; hlt: for --stop-on-halt
    )
    + b"Shutdown"
)


def software_path(name: str) -> Path:
    folder = os.environ.get("Z486XL_SOFTWARE")
    if not folder or not Path(folder, name).exists():
        raise Skipped(f"needs {name} in the folder that Z486XL_SOFTWARE names")
    return Path(folder, name).resolve()


def goldens_path(name: str) -> Path:
    path = Path(os.environ.get("Z486XL_GOLDENS") or ROOT.parent / "shared", name)
    if not path.exists():
        raise Skipped(f"needs {name} in the folder that Z486XL_GOLDENS names")
    return path.resolve()


@dataclass
class DosProgram:
    """The commands run in C:\\RUN, which holds the software's folder and the files."""

    commands: list[str]
    software: str = ""
    files: dict[str, bytes] = field(default_factory=dict)
    log: str = "OUT.TXT"

    def make_folder(self, folder: Path) -> Path:
        target = folder / "RUN"
        if self.software:
            shutil.copytree(software_path(self.software), target, copy_function=shutil.copyfile)
        target.mkdir(exist_ok=True)
        for name, contents in (self.files | {"STOP.COM": STOP_PROGRAM}).items():
            (target / name).write_bytes(contents)
        return target

    def make_disk(self, binary: Path, folder: Path, *, stop: bool) -> Path:
        """The disk is disk.img."""
        lines = ["CD \\RUN", *self.commands] + ["STOP"] * stop
        options = ["--without=cd", "--without=mouse", *(f"--run={line}" for line in lines)]
        dos = f"--dos={software_path('freedos')}"
        run([binary, "mkdisk", "disk.img", self.make_folder(folder), dos, *options], folder)
        return folder / "disk.img"

    def log_on_disk(self, binary: Path, folder: Path) -> str:
        run([binary, "mkdisk", "disk.img", "--extract=out", f"RUN/{self.log}"], folder)
        return (folder / "out" / Path(self.log).name).read_text(encoding="cp437")
