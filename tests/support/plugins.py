"""Packages as pip would leave them, in a folder that only the processes under test have on their path."""

import os
import shutil
import subprocess
import sys
import tomllib

from tests.support.processes import ROOT

EXAMPLE = ROOT / "tests/plugins/example"


def install(site, name, entry_points):
    """The metadata of a package whose modules are in `site`. `entry_points` is as in pyproject.toml."""
    metadata = site / f"{name.replace('-', '_')}-1.0.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(
        "".join(
            f"[{group}]\n" + "".join(f"{kind} = {place}\n" for kind, place in entries.items())
            for group, entries in entry_points.items()
        )
    )


def install_example(site):
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    install(site, project["name"], project["entry-points"])
    shutil.copy(EXAMPLE / "predprey_tag.py", site)
    return site


def on_path(site):
    """The environment variable that gives a process these packages."""
    return {"PYTHONPATH": os.pathsep.join([str(site), str(ROOT)])}


def python_with(site, program):
    """Run a program in `site`, where it has the packages."""
    done = subprocess.run(
        [sys.executable, "-c", program],
        cwd=site,
        env=os.environ | on_path(site),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    return done
