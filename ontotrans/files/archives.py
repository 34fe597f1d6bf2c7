"""zip and tar archives, held in memory as a mapping from path to content."""

import io
import tarfile
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import PurePath, PurePosixPath

from ontotrans.errors import InputError
from ontotrans.files.compression import compress_for, plain_name
from ontotrans.files.limits import check_archive_entries, check_unpacked_size
from ontotrans.files.reading import InputFile

_ZIP_SUFFIXES = (".zip", ".xbri", ".xbr")  # the last two are XBRL report packages
# zipfile and tarfile let the errors of seeking, decoding and inflating through.
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    EOFError,
    OverflowError,
    RuntimeError,
    ValueError,
)


def is_archive(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04") or data[257:262] == b"ustar"


def names_archive(path: PurePath) -> bool:
    return plain_name(path.name).suffix.lower() in (*_ZIP_SUFFIXES, ".tar", ".tgz")


def unpack(file: InputFile) -> dict[str, bytes]:
    """The regular files of an archive. Links are never followed."""
    try:
        members = _unzip(file) if file.data.startswith(b"PK") else _untar(file)
    except _DAMAGE as error:
        raise InputError(file.name, f"the archive cannot be read: {error}") from error
    contents = {}
    for name, data in members.items():
        path = PurePosixPath(name.replace("\\", "/"))
        if not path.parts or path.is_absolute() or ".." in path.parts or ":" in path.parts[0]:
            raise InputError(file.name, f"the archive's entry {name!r} points outside it")
        contents[str(path)] = data
    return contents


def pack_for(path: PurePath, contents: Mapping[str, bytes]) -> bytes:
    """An archive of the kind that `path` names. The same contents give the same bytes."""
    if plain_name(path.name).suffix.lower() in _ZIP_SUFFIXES:
        return compress_for(path, pack_zip(contents))
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in contents.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return compress_for(path, buffer.getvalue())


def pack_zip(contents: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _unzip(file: InputFile) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        check_archive_entries(len(archive.infolist()), file.name)
        entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
        check_unpacked_size(sum(entry.file_size for entry in entries), file.name)
        members = {}
        for entry in entries:
            # An entry may understate its size, and zipfile stops in time only for these methods.
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                cause = f"the entry {entry.filename!r} is not packed with Deflate; zip it again"
                raise InputError(file.name, cause)
            with archive.open(entry) as stream:
                members[entry.filename] = stream.read(entry.file_size + 1)
        return members


def _untar(file: InputFile) -> dict[str, bytes]:
    with tarfile.open(fileobj=io.BytesIO(file.data), mode="r:") as archive:
        entries = []
        for count, entry in enumerate(archive, 1):
            check_archive_entries(count, file.name)
            if entry.isfile():
                entries.append(entry)
        # A sparse entry is larger than the archive that holds it.
        check_unpacked_size(sum(abs(entry.size) for entry in entries), file.name)
        streams = ((entry.name, archive.extractfile(entry)) for entry in entries)
        return {name: stream.read() for name, stream in streams if stream}
