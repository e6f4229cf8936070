"""Types at the debugger's prompt, and measures its commands."""

import re
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .process import TIME_LIMIT_S, Command, Failed, Usage, cpu_seconds, last_errors, start

MARK = 424242  # printed after the commands, to show that they are over


@dataclass
class Prompt:
    process: subprocess.Popen[bytes]
    folder: Path

    def say(self, *commands: str) -> Usage:
        """The times are the mean of the commands'."""
        pid, keyboard, screen = self.process.pid, self.process.stdin, self.process.stdout
        assert keyboard
        assert screen
        began, busy = time.perf_counter(), cpu_seconds(pid)
        keyboard.write("\n".join([*commands, f"print {MARK}\n"]).encode())
        keyboard.flush()
        output = ""
        while f"{MARK} (" not in output:
            if not (line := screen.readline()):
                raise Failed(f"the debugger ended: {last_errors(self.folder)!r}")
            output += line.decode(errors="replace")
        seconds, busy = time.perf_counter() - began, cpu_seconds(pid) - busy
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
        assert peak
        return Usage(seconds / len(commands), busy / len(commands), int(peak[1]) / 1024, output)


@contextmanager
def open_prompt(command: Command, folder: Path) -> Iterator[Prompt]:
    with start(command, folder, subprocess.PIPE) as process:
        limit = threading.Timer(TIME_LIMIT_S, process.kill)
        limit.start()
        try:
            yield Prompt(process, folder)
        finally:
            limit.cancel()
            process.kill()
