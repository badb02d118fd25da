"""A folder's content at some moment, and the way back to it."""

import os
import shutil
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from redproof.execute.sandbox import janitor


class Status(NamedTuple):
    mode: int
    # A file's size and time, or a link's target.
    content: tuple[int, int] | str = ""


class Entry(NamedTuple):
    status: Status
    # Where a file's bytes are kept.
    backup: str
    # A second name for the file itself, which a paused process may have open.
    link: str = ""


# By path from the folder.
Snapshot = dict[str, Entry]


def snapshot_in_place(folder: Path, parts: Iterable[str]) -> Snapshot:
    """Of a folder that will not change, and so is its own backup."""
    return {path: Entry(status, f"{folder}/{path}") for path, status in _listing(folder, parts).items()}


def take_snapshot(folder: Path, parts: Iterable[str], earlier: Snapshot, backups: Path) -> Snapshot:
    """Only the files that differ from `earlier` are copied to `backups`."""
    janitor.remove(backups)
    backups.mkdir(parents=True)
    snapshot = {}
    for number, (path, status) in enumerate(_listing(folder, parts).items()):
        if path in earlier and earlier[path].status == status:
            snapshot[path] = earlier[path]
        else:
            snapshot[path] = Entry(status, f"{backups}/{number}", f"{backups}/{number}.link")
            if stat.S_ISREG(status.mode):
                with suppress(OSError):  # not every file system has links
                    os.link(folder / path, snapshot[path].link)
                shutil.copyfile(folder / path, snapshot[path].backup)
    return snapshot


def restore(folder: Path, parts: Iterable[str], snapshot: Snapshot) -> None:
    now = _listing(folder, parts)
    strangers = [path for path in now if path not in snapshot or snapshot[path].status.mode != now[path].mode]
    for path in strangers:
        with suppress(NotADirectoryError):
            janitor.remove(folder / path)
    if any(path in snapshot for path in strangers):
        now = _listing(folder, parts)
    for path, entry in snapshot.items():  # a folder comes before its content
        if now.get(path) != entry.status:
            _put(f"{folder}/{path}", entry)


def _put(place: str, entry: Entry) -> None:
    mode, content = entry.status
    if stat.S_ISDIR(mode):
        os.mkdir(place)
        os.chmod(place, stat.S_IMODE(mode) | stat.S_IRWXU)
    elif stat.S_ISLNK(mode):
        janitor.remove(Path(place))
        os.symlink(str(content), place)
    elif isinstance(content, tuple):
        if os.path.exists(entry.link):
            janitor.remove(Path(place))
            os.link(entry.link, place)
        with suppress(FileNotFoundError):
            os.chmod(place, stat.S_IRUSR | stat.S_IWUSR)
        shutil.copyfile(entry.backup, place)  # in place, so that it stays the same file
        os.chmod(place, stat.S_IMODE(mode))
        os.utime(place, ns=(content[1], content[1]))


def _listing(folder: Path, parts: Iterable[str]) -> dict[str, Status]:
    """Bytecode is left out, and so stays cached."""
    folders = [part for part in parts if (folder / part).is_dir()]
    listing = {part: Status((folder / part).lstat().st_mode) for part in folders}
    while folders:
        inner = folders.pop()
        with suppress(OSError), os.scandir(f"{folder}/{inner}") as entries:
            for entry in entries:
                path, seen = f"{inner}/{entry.name}", entry.stat(follow_symlinks=False)
                if stat.S_ISREG(seen.st_mode):
                    listing[path] = Status(seen.st_mode, (seen.st_size, seen.st_mtime_ns))
                elif stat.S_ISLNK(seen.st_mode):
                    listing[path] = Status(seen.st_mode, os.readlink(entry))
                elif entry.name != "__pycache__":
                    listing[path] = Status(seen.st_mode)
                    folders += [path] if stat.S_ISDIR(seen.st_mode) else []
    return listing
