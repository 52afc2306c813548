"""Bundles, whole and tampered with."""

import io
import json
import zipfile

from experiments.bundles.archive import MANIFEST, write_archive
from experiments.selectors.bundles import export_bundle
from simulation.core.arrays import pack, unpack


def exported(experiment):
    file = io.BytesIO()
    export_bundle(experiment, file)
    return file.getvalue()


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
