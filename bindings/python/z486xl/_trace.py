"""z486xl/trace.h: SpinalVoodoo's traces."""

import ctypes
import os
from ctypes import POINTER, c_bool, c_char_p, c_int, c_uint8, c_uint32, c_uint64, c_void_p
from typing import NamedTuple

from ._base import (
    CError,
    CFrame,
    Config,
    CounterFn,
    Frame,
    Handle,
    Option,
    Path,
    copy_frame,
    fallible,
    function,
    in_range,
)


class CAccess(ctypes.Structure):
    _fields_ = (("write", c_bool), ("lanes", c_uint8), ("offset", c_uint32), ("data", c_uint32))


class Access(NamedTuple):
    """One dword of the card's 16 MiB. Bit n of `lanes` enables byte n of a write."""

    write: bool
    offset: int
    data: int = 0
    lanes: int = 0xF
    when_idle: bool = False  # a replay offers it only once the card is not busy


_DAMAGED, _END, _ACCESS_WHEN_IDLE = -1, 0, 2

_open = fallible("trace_open", c_void_p, c_char_p)
_close = function("trace_close", None, c_void_p)
_state_path = function("trace_state_path", c_char_p, c_void_p)
_next = function("trace_next", c_int, c_void_p, POINTER(CAccess), POINTER(CError))

_replay_open = fallible("replay_open", c_void_p, c_char_p, c_void_p, c_int)
_replay_close = function("replay_close", None, c_void_p)
_replay_run = fallible("replay_run", c_bool, c_void_p, c_uint64)
_replay_done = function("replay_done", c_bool, c_void_p)
_replay_frame = function("replay_frame", CFrame, c_void_p)
_replay_counters = function("replay_counters", None, c_void_p, CounterFn, c_void_p)


class Trace(Handle):
    """An iterator over a trace's accesses."""

    def __init__(self, path: Path) -> None:
        super().__init__(_open(os.fsencode(path)), _close)
        self._access, self._error = CAccess(), CError()

    @property
    def state_path(self) -> str | None:
        """The state.bin that the trace begins from."""
        path = _state_path(self)
        return os.fsdecode(path) if path else None

    def __iter__(self) -> "Trace":
        return self

    def __next__(self) -> Access:
        access = self._access
        step = _next(self, access, self._error)
        if step == _DAMAGED:
            raise self._error.exception()
        if step == _END:
            raise StopIteration
        when_idle = step == _ACCESS_WHEN_IDLE
        return Access(access.write, access.offset, access.data, access.lanes, when_idle)


class Replay(Handle):
    """A trace on the Voodoo alone, as `z486xl replay` plays it, and as quick."""

    def __init__(self, path: Path, *, patient: bool = False, **options: Option) -> None:
        with Config(options) as config:
            super().__init__(_replay_open(os.fsencode(path), config, patient), _replay_close)

    def run(self, until: int = 2**64 - 1) -> None:
        _replay_run(self, in_range("the clock", until, 64))

    @property
    def done(self) -> bool:
        return bool(_replay_done(self))

    def frame(self) -> Frame:
        return copy_frame(_replay_frame(self))

    def counters(self) -> dict[str, int]:
        return self._counters(_replay_counters)
