"""Bundles, whole and tampered with."""

import io
import json
import zipfile

from experiments.selectors.bundles import export_bundle
from simulation.core.arrays import pack, unpack
from simulation.storage.archive import Archive, checksum, write_archive
from simulation.storage.layout import MANIFEST
from simulation.storage.reading import StoredExperiment


def exported(experiment):
    file = io.BytesIO()
    export_bundle(experiment, file)
    return file.getvalue()


def opened(bundle):
    return StoredExperiment(Archive(io.BytesIO(bundle)))


def files_in(folder):
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def files_of(bundle):
    with zipfile.ZipFile(io.BytesIO(bundle)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """With the manifest as it is given."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def forged(bundle, changes):
    """With checksums that cover the changes. Each is a function of a file's bytes; None removes the file."""
    files = files_of(bundle)
    del files[MANIFEST]
    files |= {name: change and change(files.get(name)) for name, change in changes.items()}
    for name in changes:
        folder, inner = "/".join(name.split("/")[:2]), "/".join(name.split("/")[2:])
        if inner not in ("", "run.json") and files[name] is not None:
            record = json.loads(files[f"{folder}/run.json"])
            record["sha256"][inner] = checksum(files[name])
            files[f"{folder}/run.json"] = json.dumps(record).encode()
    file = io.BytesIO()
    write_archive(file, [(name, data) for name, data in files.items() if data is not None])
    return file.getvalue()


def with_json(**changes):
    """A change for `forged`. Each value replaces the old one, or is a function of it."""
    return lambda data: json.dumps(_changed(json.loads(data), changes)).encode()


def with_arrays(changes):
    return lambda data: pack(_changed(unpack(data), changes))


def _changed(table, changes):
    return table | {key: new(table[key]) if callable(new) else new for key, new in changes.items()}
