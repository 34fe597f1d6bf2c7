"""Download a wiki's dump files: size first, resumable, and verified."""

import contextlib
import hashlib
import json
import shutil
import zlib
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

import requests
from filelock import FileLock, Timeout

from lexicon_builder import web
from lexicon_builder.dumps.catalogue import RemoteFile, newest_dump
from lexicon_builder.errors import DiscardedError, LexiconError
from lexicon_builder.progress import Announce, Progress, ignore

# It pins the dump's date, so that a download that spans a new dump does not start again.
PLAN = "download-v1.json"
_CHUNK_BYTES = 1 << 16


def download_dumps(
    wiki: str,
    folder: Path,
    server: str,
    contact: str | None = None,
    progress: Progress = ignore,
    announce: Announce = ignore,
) -> list[Path]:
    """Files that are whole already are not fetched again. With all of them, nothing is asked."""
    web.check_url(server)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f"{wiki}.lock", timeout=0), web.new_session(contact) as session:
            files = _saved_plan(wiki, folder, server)
            files = files or _new_plan(wiki, folder, server, session, announce)
            missing = [file for file in files if _size(folder / file.name) != file.size]
            _announce_size(missing, folder, announce)
            for file in missing:
                _download(file, folder, session, progress, announce)
    except Timeout as error:
        raise LexiconError(f"{folder}: another process is downloading into it") from error
    except OSError as error:
        raise LexiconError(f"{folder}: cannot be written: {error.strerror}") from error
    return [folder / file.name for file in files]


def discard_damaged(wiki: str, folder: Path, server: str, progress: Progress = ignore) -> None:
    """Check the downloaded files again. Raises `DiscardedError` if any has changed since."""
    with contextlib.suppress(OSError):  # the caller has an error to report anyway
        files = _saved_plan(wiki, folder, server)
        damaged = [f.name for f in files if not _is_sound(folder / f.name, f, progress)]
        for name in damaged:
            (folder / name).unlink()
        if damaged:
            raise DiscardedError(f"{folder / damaged[0]}: was damaged, and is deleted")


def _saved_plan(wiki: str, folder: Path, server: str) -> list[RemoteFile]:
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
        saved = json.loads((folder / f"{wiki}-{PLAN}").read_bytes())
        checksum = _plan_checksum(saved["files"])
        # The format does not require a checksum.
        if saved["server"] == server and saved.get("checksum", checksum) == checksum:
            return [RemoteFile(**file) for file in saved["files"]]
    return []


def _new_plan(
    wiki: str, folder: Path, server: str, session: requests.Session, announce: Announce
) -> list[RemoteFile]:
    files = newest_dump(wiki, server, session, announce)
    listed = list(map(asdict, files))
    plan = {"server": server, "files": listed, "checksum": _plan_checksum(listed)}
    path = folder / f"{wiki}-{PLAN}"
    path.with_suffix(".part").write_text(json.dumps(plan))
    path.with_suffix(".part").replace(path)
    return files


def _plan_checksum(files: object) -> int:
    return zlib.crc32(json.dumps(files).encode())


def _announce_size(files: Sequence[RemoteFile], folder: Path, announce: Announce) -> None:
    if not files:
        return
    left = sum(max(0, file.size - _size(_partial(folder, file))) for file in files)
    announce(f"{_in_units(left)} to download into {folder} (Ctrl-C stops, a rerun goes on):")
    for file in files:
        announce(f"{_in_units(file.size):>10}  {file.name}")
    if left > (free := shutil.disk_usage(folder).free):
        raise LexiconError(
            f"{folder}: the download needs {_in_units(left)}, and {_in_units(free)} is free; "
            "name another folder with --download-to"
        )


def _download(
    file: RemoteFile,
    folder: Path,
    session: requests.Session,
    progress: Progress,
    announce: Announce,
) -> None:
    partial = _partial(folder, file)
    was_begun = partial.exists()

    def attempt() -> None:
        _fetch_more(file, partial, session, _reporter("Downloading", file, progress))

    # Each part that arrives starts the count of attempts anew.
    while _size(partial) < file.size:
        web.with_retries(attempt, file.url, announce)
    if not _is_sound(partial, file, progress):
        partial.unlink()
        if was_begun:
            raise DiscardedError(f"{partial}: was damaged, and is deleted")
        raise LexiconError(
            f"{file.url}: its {file.algorithm} checksum is wrong, so it was deleted; "
            "run again, or try another --mirror"
        )
    partial.replace(folder / file.name)


def _fetch_more(
    file: RemoteFile, partial: Path, session: requests.Session, report: Callable[[int], None]
) -> None:
    before = _size(partial)
    headers = {"Accept-Encoding": "identity", **({"Range": f"bytes={before}-"} if before else {})}
    with session.get(file.url, headers=headers, stream=True, timeout=web.TIMEOUT_SECONDS) as reply:
        if reply.status_code == 404:
            raise LexiconError(
                f"{file.url}: is no longer there; delete {partial.parent}/*{PLAN} to get the "
                "newest dump"
            )
        web.check_status(reply)
        # A server that ignores the range sends everything.
        resumes = reply.headers.get("Content-Range", "").startswith(f"bytes {before}-")
        broken_connection = contextlib.suppress(requests.RequestException)
        with partial.open("ab" if resumes else "wb") as output, broken_connection:
            for chunk in reply.iter_content(_CHUNK_BYTES):
                output.write(chunk)
                report(min(output.tell(), file.size))
                if output.tell() > file.size:
                    break
    if _size(partial) <= before:
        raise web.TryAgainError("the download broke off")


def _is_sound(path: Path, file: RemoteFile, progress: Progress) -> bool:
    digest = hashlib.new(file.algorithm, usedforsecurity=False)
    report = _reporter("Checking", file, progress)
    with path.open("rb") as stored:
        while chunk := stored.read(_CHUNK_BYTES * 16):
            digest.update(chunk)
            report(stored.tell())
    return digest.hexdigest() == file.checksum.lower()


def _reporter(step: str, file: RemoteFile, progress: Progress) -> Callable[[int], None]:
    return lambda done: progress(f"{step} {file.name} (kB)", done // 1000, file.size // 1000)


def _partial(folder: Path, file: RemoteFile) -> Path:
    return folder / f"{file.name}.part"


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _in_units(size: float) -> str:
    if size >= 1e9:
        return f"{size / 1e9:.1f} GB"
    return f"{size / 1e6:.1f} MB" if size >= 1e6 else f"{size / 1e3:.1f} kB"
