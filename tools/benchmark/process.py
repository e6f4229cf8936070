"""Runs one emulator and measures it."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]

TIME_LIMIT_S = 900
SETTLE_S = 3
WATCH_S = 3


class Skipped(Exception):
    """Something that the run needs is missing."""


class Failed(Exception):
    """The run went wrong, so its time means nothing."""


@dataclass
class Usage:
    seconds: float
    processor_seconds: float  # of all its threads
    peak_mib: float  # never under this script's own, which Linux counts from before the exec
    output: str
    core_share: float | None = None


def expect(wanted: str, text: str) -> None:
    if wanted not in text:
        raise Failed(f"expected {wanted!r}, but the output ends {text[-200:]!r}")


def start(
    command: Command, folder: Path, stdin: int = subprocess.DEVNULL
) -> subprocess.Popen[bytes]:
    """With no real display or sound, and none of the user's settings."""
    apart = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "HOME": str(folder)}
    with (folder / "errors").open("wb") as errors:
        return subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | apart | {"XDG_CONFIG_HOME": str(folder)},
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=errors,
        )


def last_errors(folder: Path) -> str:
    return (folder / "errors").read_text(errors="replace").strip()[-200:]


@contextmanager
def virtual_screen(xvfb: str, folder: Path) -> Iterator[str]:
    """Gives the name of a display that nobody sees."""
    command = [xvfb, "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1920x1080x24"]
    with start(command, folder) as server:
        assert server.stdout
        try:
            yield f":{server.stdout.readline().decode().strip()}"
        finally:
            server.terminate()


def run(
    command: Command,
    folder: Path,
    *,
    status: int = 0,
    until: str = "",
    watch: Callable[[int], float] | None = None,
) -> Usage:
    """Runs until it exits with `status`, or else prints `until`, or else `watch` returns."""
    began = time.perf_counter()
    output, core_share, ended_here = b"", None, False
    with start(command, folder) as process:
        assert process.stdout
        limit = threading.Timer(TIME_LIMIT_S, process.kill)
        limit.start()
        try:
            if watch:
                core_share = watch(process.pid)
                ended_here = True
            while not ended_here and (piece := os.read(process.stdout.fileno(), 1 << 16)):
                output += piece
                ended_here = bool(until) and until.encode() in output
            if ended_here:
                os.kill(process.pid, signal.SIGKILL)
            _, wait_status, resources = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(wait_status)
        finally:
            limit.cancel()
            process.kill()
    seconds = time.perf_counter() - began
    if process.returncode != (-signal.SIGKILL if ended_here else status):
        said = last_errors(folder)
        raise Failed(f"exit status {process.returncode} after {seconds:.0f} s: {said!r}")
    busy = resources.ru_utime + resources.ru_stime
    text = output.decode(errors="replace")
    return Usage(seconds, busy, resources.ru_maxrss / 1024, text, core_share)


def cpu_seconds(pid: int) -> float:
    after_name = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    user_ticks, system_ticks = after_name[11:13]
    return (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")


def settled_core_share(pid: int) -> float:
    time.sleep(SETTLE_S)
    before = cpu_seconds(pid)
    time.sleep(WATCH_S)
    return (cpu_seconds(pid) - before) / WATCH_S
