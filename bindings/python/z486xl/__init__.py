"""The z486 XL emulator's library. docs/api.md and the C headers describe each operation."""

from ._base import CLOCK_HZ, Error, Frame, version
from ._machine import Machine
from ._trace import Access, Replay, Trace
from ._voodoo import Buffer, Event, Memory, Pixels, Reply, Voodoo

__all__ = [
    "CLOCK_HZ",
    "Access",
    "Buffer",
    "Error",
    "Event",
    "Frame",
    "Machine",
    "Memory",
    "Pixels",
    "Replay",
    "Reply",
    "Trace",
    "Voodoo",
    "version",
]
