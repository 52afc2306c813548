"""Writes an experiment in the form that a path asks for: a bundle, a single page or a folder."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from simulation.config.model import Config
from simulation.storage.errors import StorageError
from simulation.storage.files import replacing
from simulation.storage.layout import FILE_ENDINGS
from simulation.storage.merging import merge
from simulation.storage.runs import StoredRun
from simulation.storage.writing import write_bundle

# A page is made of the app's templates, which need Django and a database. In a process of its own, the app
# gets a scratch one, and the caller's program is left without either.
_PAGE_PROGRAM = "predprey_site.single_file"
# Someone who writes such an ending expects a file, and would be puzzled by a folder of that name.
_FILE_ENDING = re.compile(r"\.(?:[a-z]{2,4}|7z|bz2|h5|mp4)")


def save(
    path: Path, config: Config, notes: str, runs: Iterable[StoredRun], figure_formats: Iterable[str]
) -> None:
    """A file is replaced. A folder must be new, or hold the same study, whose further runs it keeps."""
    ending = path.suffix.lower()
    if ending not in FILE_ENDINGS and _FILE_ENDING.fullmatch(ending) and not path.is_dir():
        raise StorageError(
            f"The name must end in .zip or .html, or be a folder's, and {path.name!r} is neither."
        )
    if ending == ".zip":
        with replacing(path) as file:
            write_bundle(file, config, notes, runs)
        return
    with tempfile.TemporaryDirectory() as scratch:
        bundle = Path(scratch) / "bundle.zip"
        save(bundle, config, notes, runs, figure_formats)
        if ending == ".html":
            with replacing(path) as file:
                file.write(_page(bundle))
        else:
            merge([bundle], path, list(figure_formats))


def _page(bundle: Path) -> bytes:
    import_path = os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path)
    done = subprocess.run(
        [sys.executable, "-P", "-m", _PAGE_PROGRAM, str(bundle)],
        env=os.environ | {"PYTHONPATH": import_path, "PYTHONIOENCODING": "utf-8"},
        capture_output=True,
    )
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise StorageError(f"The page cannot be made. {reason}")
    return done.stdout
