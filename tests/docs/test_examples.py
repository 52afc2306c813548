"""Every example in the README and the manual runs. A new one joins these tests by being in a fenced block.

A page's shell and Python examples run in order in one folder, with every run cut short: see `stand_ins/`.
"""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import NamedTuple

import pytest
from markdown_it import MarkdownIt

from simulation.config.sweep import expand
from simulation.config_files import load_config
from simulation.evolution.driver import Evolution
from tests.support.processes import ROOT, Installation
from tests.support.samples import sampled

STAND_INS = Path(__file__).with_name("stand_ins")
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
NOT_PROGRAMS = {"json", "latex", "nginx", "text"}

# Shell commands that are left out, and why. The rest of their block still runs.
CANNOT_RUN = {
    r"make\b": "CI itself runs it, and the tests of `serve` cover `make run`",
    r"(python3 -m venv|pip install|uv) ": "it installs packages",
    r"docker ": "it needs Docker",
    r"pg_dump ": "it needs a lab's database",
    r"sqlite3 DATA_FOLDER": "the reader fills in the folder",
}

STUDY = """
replications = 2
world.kind = "hexapod"
conditions.PAL = {"method.kind" = "pal", "method.sample_size" = 3}
conditions.Teams = {"method.kind" = "team_genome"}
"""
SEVEN_EXPERIMENTS = """
from django.contrib.auth import get_user_model
from tests.support.factories import evolved
for _ in range(7):
    evolved(get_user_model().objects.get())
"""
# What a page takes its reader to have already: a sign of it in the examples, and the commands that make it.
TAKEN_FOR_GRANTED = {
    r"predprey export 7 ": f"predprey signin; predprey shell --command '{SEVEN_EXPERIMENTS}'",
    r"results/config\.toml": "predprey evolve study.toml --out results --figures",
}


class Block(NamedTuple):
    page: Path
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page.name}:{self.line}"


def blocks_of(page):
    fences = [token for token in MarkdownIt().parse(page.read_text("utf-8")) if token.type == "fence"]
    return [Block(page, fence.map[0] + 1, fence.info, fence.content) for fence in fences]


BLOCKS = [block for page in PAGES for block in blocks_of(page)]
SCRIPTS = [block for block in BLOCKS if block.language in ("sh", "python")]
TABLES = [block for block in BLOCKS if block.language == "toml"]


def runnable(script):
    lines = script.replace("\\\n", "").splitlines()
    return "\n".join(line for line in lines if not any(re.match(start, line) for start in CANNOT_RUN))


def with_three_tasks(script):
    array = re.search(r"--array=1-(\d+)", script)
    return re.sub(rf"(?<=[-/]){array[1]}\b", "3", script) if array else script


def test_every_block_is_in_a_language_that_is_run_or_is_no_program():
    assert [
        str(block) for block in BLOCKS if block not in SCRIPTS + TABLES and block.language not in NOT_PROGRAMS
    ] == []


def test_no_excuse_outlives_its_example():
    lines = [line for block in SCRIPTS for line in block.text.splitlines()]
    assert [start for start in CANNOT_RUN if not any(re.match(start, line) for line in lines)] == []


@pytest.fixture
def reader(tmp_path):
    """Runs a command as a reader would, in a folder with the files that the manual speaks of."""
    (tmp_path / "study.toml").write_text(STUDY)
    for thing in ("wall", "cylinder"):
        (tmp_path / f"{thing}.sample").write_text(sampled(thing))
    environment = Installation(
        tmp_path,
        PATH=os.pathsep.join([str(STAND_INS), str(Path(sys.executable).parent), os.environ["PATH"]]),
        PYTHONPATH=os.pathsep.join([str(STAND_INS), str(ROOT)]),
        LOKY_MAX_CPU_COUNT="1",  # such short runs end before another process could start
    ).environment

    def run(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=600
        )
        assert done.returncode == 0, f"{command[-1]}\n{done.stdout}\n{done.stderr}"

    return run


@pytest.mark.parametrize("page", sorted({block.page for block in SCRIPTS}), ids=lambda page: page.name)
def test_a_pages_commands_and_programs_run(page, reader, tmp_path):
    blocks = [block for block in SCRIPTS if block.page == page]
    for sign, commands in TAKEN_FOR_GRANTED.items():
        if any(re.search(sign, block.text) for block in blocks):
            reader("bash", "-ec", commands)
    for block in blocks:
        if block.text.startswith("#!"):  # a script to save, for a later block to submit
            [name] = set(re.findall(r"[\w-]+\.sh\b", page.read_text("utf-8")))
            (tmp_path / name).write_text(with_three_tasks(block.text))
        elif block.language == "sh":
            reader("bash", "-euo", "pipefail", "-c", runnable(block.text))
    if program := "\n".join(block.text for block in blocks if block.language == "python"):
        (tmp_path / "example.py").write_text(program, encoding="utf-8")
        reader(sys.executable, "-W", "error", "example.py")


def evolve_a_generation_of_each_condition(path):
    for plan in expand(load_config(path).changed({"replications": 1})):
        assert len(Evolution(plan.config).advance(seconds=0)) == 1


@pytest.mark.parametrize("block", TABLES, ids=str)
def test_a_config_in_a_page_evolves(block, tmp_path):
    # A table of gaits is shown by its first rows.
    text = re.sub(
        r"gaits = \[(\[.*?\]).*\.\.\.\]", lambda shown: f"gaits = [{f'{shown[1]},' * 31}]", block.text
    )
    if "project" in tomllib.loads(text):  # a plug-in's pyproject.toml
        return
    (tmp_path / "example.toml").write_text(text, encoding="utf-8")
    evolve_a_generation_of_each_condition(tmp_path / "example.toml")


@pytest.mark.parametrize("path", sorted(ROOT.glob("docs/**/*.toml")), ids=lambda path: path.name)
def test_a_config_file_evolves(path):
    evolve_a_generation_of_each_condition(path)
