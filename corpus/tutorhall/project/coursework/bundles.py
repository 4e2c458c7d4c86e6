"""The files that go with a submission."""

import shutil
import zlib
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

MOST_FILES = 100
MOST_BYTES = 20 * 1024 * 1024


class BundleError(Exception):
    pass


def listing(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


def unpack(upload, folder):
    """Replace the folder's contents with those of an uploaded zip file."""
    try:
        with ZipFile(upload) as archive:
            entries = [entry for entry in archive.infolist() if is_wanted(entry)]
            if len(entries) > MOST_FILES or sum(entry.file_size for entry in entries) > MOST_BYTES:
                raise BundleError("Please keep to 100 files and 20 MB.")
            if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
                raise BundleError("Please use ordinary zip compression.")
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            for entry in entries:
                copy_entry(archive, entry, folder)
    except (BadZipFile, OSError, RuntimeError, zlib.error) as error:
        raise BundleError("The zip file could not be unpacked.") from error


def is_wanted(entry):
    return not entry.is_dir() and not entry.filename.startswith("__MACOSX/")


def copy_entry(archive, entry, folder):
    # Some Windows tools write backslashes and a leading separator.
    name = entry.filename.replace("\\", "/").lstrip("/")
    destination = folder / name
    destination.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(entry) as content, destination.open("wb") as copy:
        shutil.copyfileobj(content, copy)
