"""z486xl/machine.h: the whole PC."""

import ctypes
import os
from ctypes import c_bool, c_char_p, c_int, c_size_t, c_uint, c_uint8, c_uint32, c_uint64, c_void_p

from ._base import (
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

_MEMORY_ARGUMENTS = (c_void_p, c_uint32, c_char_p, c_size_t)

_create = fallible("machine_create", c_void_p, c_void_p)
_destroy = function("machine_destroy", None, c_void_p)
_clock = function("machine_clock", c_uint64, c_void_p)
_run = function("machine_run", c_bool, c_void_p, c_uint64, c_bool)
_key = function("machine_key", None, c_void_p, c_uint8, c_bool)
_mouse = function("machine_mouse", None, c_void_p, c_int, c_int, c_uint)
_reset = function("machine_reset", None, c_void_p)
_change_floppy = fallible("machine_change_floppy", c_bool, c_void_p, c_char_p)
_change_cd = fallible("machine_change_cd", c_bool, c_void_p, c_char_p)
_read_memory = fallible("machine_read_memory", c_bool, *_MEMORY_ARGUMENTS)
_write_memory = fallible("machine_write_memory", c_bool, *_MEMORY_ARGUMENTS)
_frame = function("machine_frame", CFrame, c_void_p)
_text = function("machine_text", c_char_p, c_void_p)
_counters = function("machine_counters", None, c_void_p, CounterFn, c_void_p)
_crc_state = function("machine_crc_state", c_uint32, c_void_p)
_save = fallible("machine_save", c_bool, c_void_p, c_char_p)
_load = fallible("machine_load", c_bool, c_void_p, c_char_p)


class Machine(Handle):
    """A PC at power-on, or at a saved state. The keywords are options, such as disk="dos.img"."""

    def __init__(self, *, load_state: Path | None = None, **options: Option) -> None:
        with Config(options, load_state) as config:
            super().__init__(_create(config), _destroy)
        if load_state is not None:
            self.load(load_state)

    @property
    def clock(self) -> int:
        return int(_clock(self))

    def run(self, clocks: int, *, stop_on_halt: bool = False) -> bool:
        """Runs for that many clocks. Returns False if it stopped at a halt first."""
        return bool(_run(self, self.clock + in_range("the clocks", clocks, 62), stop_on_halt))

    def key(self, usage: int, down: bool) -> None:
        """`usage` is the key's code on USB's keyboard page."""
        _key(self, in_range("a key's code", usage, 8), down)

    def mouse(self, right: int, down: int, buttons: int = 0) -> None:
        _mouse(self, right, down, buttons)

    def reset(self) -> None:
        _reset(self)

    def change_floppy(self, path: Path | None) -> None:
        _change_floppy(self, os.fsencode("none" if path is None else path))

    def change_cd(self, path: Path | None) -> None:
        _change_cd(self, os.fsencode("none" if path is None else path))

    def read_memory(self, address: int, size: int) -> bytes:
        data = ctypes.create_string_buffer(in_range("the size", size, 28))
        _read_memory(self, in_range("the address", address, 32), data, size)
        return data.raw

    def write_memory(self, address: int, data: bytes) -> None:
        _write_memory(self, in_range("the address", address, 32), data, len(data))

    def frame(self) -> Frame:
        return copy_frame(_frame(self))

    def text(self) -> str:
        return str(_text(self).decode())

    def counters(self) -> dict[str, int]:
        return self._counters(_counters)

    def crc_state(self) -> int:
        return int(_crc_state(self))

    def save(self, path: Path) -> None:
        _save(self, os.fsencode(path))

    def load(self, path: Path) -> None:
        _load(self, os.fsencode(path))
