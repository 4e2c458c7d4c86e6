"""Reads text in the encodings that editors, PowerShell and spreadsheets save it in."""

import codecs
import os
from pathlib import Path

from sinkbench.model.errors import InputError

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 1024 * MEGABYTE

# UTF-32 goes first: its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ARCHIVES = {b"\x1f\x8b": "a gzip file", b"PK\x03\x04": "a zip archive or a spreadsheet workbook"}


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            # A pipe reports no size, so it is read up to the limit.
            data = b"" if size > limit else file.read(-1 if size else limit + 1)
    except FileNotFoundError:
        raise InputError(path, "no such file") from None
    except IsADirectoryError:
        raise InputError(path, "is a folder, and a file is needed") from None
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from None
    if max(size, len(data)) > limit:
        raise InputError(path, f"is larger than the limit of {limit // MEGABYTE} MB")
    return data


def decode(data: bytes, name: str | Path) -> str:
    for start, kind in _ARCHIVES.items():
        if data.startswith(start):
            raise InputError(name, f"is {kind}; give the plain text file")
    encoding = _wide_encoding(data)
    if encoding:
        try:
            return data.decode(encoding).lstrip("\ufeff")
        except UnicodeDecodeError as error:
            raise InputError(name, f"is not valid {encoding.upper()}: {error.reason}", f"byte {error.start}") from None
    try:
        return data.decode("utf-8").lstrip("\ufeff")
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("utf-8", errors="windows-1252")


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit), path)


def source_lines(path: Path) -> list[str]:
    """A source file's lines as scanners number them: `splitlines` would also break at form feeds."""
    lines = read_text(path).replace("\r\n", "\n").split("\n")
    return lines[:-1] if lines[-1] == "" else lines


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if len(data) >= 2 and (data[0] == 0) != (data[1] == 0):
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return None


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Only the bytes that are not UTF-8 change meaning, so one stray byte does not garble every other path."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", errors="replace"), error.end


codecs.register_error("windows-1252", _as_windows_1252)
