"""Which files on disk the links in a taxonomy may make us read."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Confinement:
    folders: tuple[Path, ...] = ()  # with everything below them
    output_folder: Path | None = None  # only its own files, for those of an earlier run

    def allows(self, location: str) -> bool:
        """Symbolic links count as what they point to."""
        path = real_path(location)
        return path.parent == self.output_folder or any(map(path.is_relative_to, self.folders))


def real_path(path: Path | str) -> Path:
    """Unlike `Path.resolve`, it raises nothing for a loop of links."""
    return Path(os.path.realpath(path))


def confinement(
    folder: Path, output_folder: Path, *, is_part: bool, needs_parent: bool = False
) -> Confinement:
    """`is_part` if the input is no whole taxonomy, `needs_parent` if its schema is often above."""
    folder, here = real_path(folder), Path.cwd()
    wider = [folder.parent] if needs_parent else []
    wider += [here] if is_part and folder.is_relative_to(here) else []
    # Nobody who runs a command in the home folder means all of it to be one taxonomy.
    home = real_path(os.path.expanduser("~"))  # noqa: PTH111 (`Path.home` fails without one)
    narrow = (found for found in wider if not home.is_relative_to(found))
    return Confinement((folder, *narrow), real_path(output_folder))
