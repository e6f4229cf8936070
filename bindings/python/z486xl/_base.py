"""Loading libz486xl, and what every handle needs: errors, options, counters and pictures."""

import ctypes
import ctypes.util
import logging
import os
from array import array
from collections.abc import Callable, Mapping
from ctypes import CFUNCTYPE, POINTER, c_bool, c_char, c_char_p, c_uint, c_uint64, c_void_p
from dataclasses import dataclass
from typing import Any, TypeVar

CLOCK_HZ = 100_000_000

Path = str | os.PathLike[str]
Option = Path | int | Mapping[str, int]

_library = ctypes.CDLL(
    os.environ.get("Z486XL_LIBRARY") or ctypes.util.find_library("z486xl") or "libz486xl.so.0"
)


class Error(Exception):
    """A failure, with the library's message: the file, and then the cause."""


class CError(ctypes.Structure):
    _fields_ = (("message", c_char * 1024),)

    def exception(self) -> Error:
        return Error(self.message.decode())


class CFrame(ctypes.Structure):
    _fields_ = (("width", c_uint), ("height", c_uint), ("pixels", c_void_p))


def function(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:  # noqa: ANN401
    """The library's function z486xl_NAME, with these ctypes."""
    found = getattr(_library, "z486xl_" + name)
    found.restype, found.argtypes = result, arguments
    return found  # type: ignore[no-any-return]


def fallible(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:  # noqa: ANN401
    """The same for one that ends with an error to fill in, and fails with false or NULL."""
    found = function(name, result, *arguments, POINTER(CError))

    def call(*values: object) -> object:
        error = CError()
        outcome = found(*values, error)
        if not outcome:
            raise error.exception()
        return outcome

    return call


def in_range(what: str, value: int, bits: int) -> int:
    """ctypes would silently drop the upper bits."""
    if value >> bits:
        raise Error(f"{what} must be from 0 to {2**bits - 1}, not {value}")
    return value


CounterFn = CFUNCTYPE(None, c_void_p, c_char_p, c_uint64)
_LogFn = CFUNCTYPE(None, c_void_p, c_char_p)

_version = function("version", c_char_p)
_config_create = function("config_create", c_void_p)
_config_destroy = function("config_destroy", None, c_void_p)
_config_set = fallible("config_set", c_bool, c_void_p, c_char_p, c_char_p)
_config_set_log = function("config_set_log", None, c_void_p, _LogFn, c_void_p)
_config_from_state = fallible("config_from_state", c_bool, c_void_p, c_char_p)

_log = _LogFn(lambda _, line: logging.getLogger("z486xl").warning("%s", line.decode()))


def version() -> str:
    return str(_version().decode())


@dataclass(frozen=True)
class Frame:
    """A picture. Each pixel is 0xRRGGBB, and the top row is first."""

    width: int
    height: int
    pixels: "array[int]"


def copy_frame(frame: CFrame) -> Frame:
    data = ctypes.string_at(frame.pixels, 4 * frame.width * frame.height)
    return Frame(frame.width, frame.height, array("I", data))


Self = TypeVar("Self", bound="Handle")


class Handle:
    """Owns one of the library's objects, until close() or the end of a `with`."""

    _pointer: int | None = None

    def __init__(self, pointer: int, destroy: Callable[[int], None]) -> None:
        self._pointer, self._destroy = pointer, destroy

    @property
    def _as_parameter_(self) -> c_void_p:
        if self._pointer is None:
            raise Error(f"this {type(self).__name__} is closed")
        return c_void_p(self._pointer)

    def close(self) -> None:
        pointer, self._pointer = self._pointer, None
        if pointer is not None:
            self._destroy(pointer)

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        self.close()

    def _counters(self, report: Callable[..., None]) -> dict[str, int]:
        found: dict[str, int] = {}
        report(self, CounterFn(lambda _, name, value: found.update({name.decode(): value})), None)
        return found


class Config(Handle):
    """Options by their names on the command line, with _ for -. `set` takes a mapping."""

    def __init__(self, options: Mapping[str, Option], state: Path | None = None) -> None:
        super().__init__(_config_create(), _config_destroy)
        _config_set_log(self, _log, None)
        if state is not None:
            _config_from_state(self, os.fsencode(state))
        for name, value in options.items():
            if isinstance(value, Mapping):
                texts: list[Path] = [f"{key}={number}" for key, number in value.items()]
            else:
                texts = [str(value) if isinstance(value, int) else value]
            for text in texts:
                _config_set(self, name.replace("_", "-").encode(), os.fsencode(text))
