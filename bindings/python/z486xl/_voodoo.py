"""z486xl/voodoo.h: the Voodoo alone, as a reference for a test bench."""

import ctypes
import os
from array import array
from collections.abc import Callable
from ctypes import (
    CFUNCTYPE,
    POINTER,
    c_bool,
    c_char_p,
    c_int,
    c_size_t,
    c_uint,
    c_uint32,
    c_uint64,
    c_void_p,
)
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from ._base import Config, CounterFn, Handle, Option, Path, fallible, function, in_range
from ._trace import Access, CAccess


class Memory(IntEnum):
    FRAME_BUFFER = 0
    TEXTURE = 1


class Buffer(IntEnum):
    DISPLAYED = 0
    BACK = 1
    AUX = 2


class Reply(NamedTuple):
    """What the port does in a clock. `data` is None unless a read is answered."""

    accepted: bool
    data: int | None


class Event(NamedTuple):
    """A line of an event log."""

    clock: int
    name: str
    values: tuple[str, ...]


@dataclass(frozen=True)
class Pixels:
    """A copy of a buffer, with the top row first. Colours are RGB565."""

    width: int
    height: int
    pixels: "array[int]"


class _CReply(ctypes.Structure):
    _fields_ = (("accepted", c_bool), ("answered", c_bool), ("data", c_uint32))


class _CPixels(ctypes.Structure):
    _fields_ = (("width", c_uint), ("height", c_uint), ("stride", c_size_t), ("pixels", c_void_p))


_EventFn = CFUNCTYPE(None, c_void_p, c_uint64, c_char_p, c_char_p)
_MEMORY_ARGUMENTS = (c_void_p, c_int, c_uint32, c_char_p, c_size_t)

_create = fallible("voodoo_create", c_void_p, c_void_p)
_destroy = function("voodoo_destroy", None, c_void_p)
_reset = function("voodoo_reset", None, c_void_p)
_load_state = fallible("voodoo_load_state", c_bool, c_void_p, c_char_p)
_clock = function("voodoo_clock", c_uint64, c_void_p)
_busy = function("voodoo_busy", c_bool, c_void_p)
_tick = function("voodoo_tick", _CReply, c_void_p, POINTER(CAccess))
_access = function("voodoo_access", c_uint32, c_void_p, POINTER(CAccess))
_run = function("voodoo_run", None, c_void_p, c_uint64)
_run_until_idle = function("voodoo_run_until_idle", None, c_void_p)
_play = fallible("trace_play", c_bool, c_char_p, c_void_p)
_read_memory = fallible("voodoo_read_memory", c_bool, *_MEMORY_ARGUMENTS)
_write_memory = fallible("voodoo_write_memory", c_bool, *_MEMORY_ARGUMENTS)
_observe = function("voodoo_observe", None, c_void_p, _EventFn, c_void_p)
_buffer = function("voodoo_buffer", _CPixels, c_void_p, c_int)
_counters = function("voodoo_counters", None, c_void_p, CounterFn, c_void_p)


def _to_c(access: Access) -> CAccess:
    return CAccess(access.write, access.lanes, access.offset, access.data)


class Voodoo(Handle):
    """The card just after reset. The keywords are options, such as timing="fast"."""

    def __init__(self, **options: Option) -> None:
        with Config(options) as config:
            super().__init__(_create(config), _destroy)
        self._observer = _EventFn(0)
        self._failures: list[BaseException] = []

    def reset(self) -> None:
        _reset(self)

    def load_state(self, path: Path) -> None:
        """Resets, and loads SpinalVoodoo's state.bin."""
        _load_state(self, os.fsencode(path))

    @property
    def clock(self) -> int:
        return int(_clock(self))

    @property
    def busy(self) -> bool:
        return bool(_busy(self))

    def tick(self, access: Access | None = None) -> Reply:
        """Carries out one clock, in which the host offers this access or none."""
        reply = _tick(self, None if access is None else _to_c(access))
        self._raise_failure()
        return Reply(reply.accepted, reply.data if reply.answered else None)

    def access(self, access: Access) -> int:
        """Offers an access until it is done. Returns a read's answer, or 0."""
        if access.when_idle:
            _run_until_idle(self)
        answer: int = _access(self, _to_c(access))
        self._raise_failure()
        return answer

    def write(self, offset: int, data: int) -> None:
        self.access(Access(True, offset, data))

    def read(self, offset: int) -> int:
        return self.access(Access(False, offset))

    def run(self, clocks: int) -> None:
        _run(self, in_range("the count of clocks", clocks, 64))
        self._raise_failure()

    def run_until_idle(self) -> None:
        _run_until_idle(self)
        self._raise_failure()

    def play(self, path: Path) -> None:
        """Plays a whole trace, from its state.bin if it has one, until the card is idle."""
        try:
            _play(os.fsencode(path), self)
        finally:
            self._raise_failure()

    def observe(self, observer: Callable[[Event], object] | None) -> None:
        """Calls the observer with each event. It must not use this Voodoo."""
        failures = self._failures

        def forward(_: int, clock: int, name: bytes, values: bytes) -> None:
            try:
                if observer and not failures:
                    observer(Event(clock, name.decode(), tuple(values.decode().split())))
            except BaseException as failure:
                failures.append(failure)

        self._observer = _EventFn(forward) if observer else _EventFn(0)
        _observe(self, self._observer, None)

    def _raise_failure(self) -> None:
        """ctypes would only print an observer's exception, so a bench's assert would pass."""
        if self._failures:
            raise self._failures.pop()

    def read_memory(self, memory: Memory, offset: int, size: int) -> bytes:
        data = ctypes.create_string_buffer(in_range("the size", size, 24))
        _read_memory(self, memory, in_range("the offset", offset, 32), data, size)
        return data.raw

    def write_memory(self, memory: Memory, offset: int, data: bytes) -> None:
        _write_memory(self, memory, in_range("the offset", offset, 32), data, len(data))

    def buffer(self, which: Buffer = Buffer.DISPLAYED) -> Pixels:
        found = _buffer(self, which)
        pixels = array("H")
        for y in range(found.height):
            pixels.frombytes(ctypes.string_at(found.pixels + 2 * y * found.stride, 2 * found.width))
        return Pixels(found.width, found.height, pixels)

    def counters(self) -> dict[str, int]:
        return self._counters(_counters)
