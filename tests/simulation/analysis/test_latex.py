"""Tables are compiled by pdflatex in the article class, with the preamble that the manual states."""

import itertools
import os
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from simulation.analysis.latex import PREAMBLE
from simulation.analysis.latex_text import DEFINITIONS, escaped, width_of
from simulation.analysis.report import Report
from tests.support.outcomes import AWKWARD_NAMES, outcome, study

pytestmark = pytest.mark.skipif(
    not shutil.which("pdflatex") and not os.environ.get("CI"), reason="pdflatex is not installed"
)

SCRIPTS = [
    "Хищники и жертва",
    "Їжак ЖШЩЮ",
    "Θηρευτές ΐ",
    "捕食者の実験",
    "🐺 pack 👩‍🔬",
    "Thử nghiệm",
    "שלום",
]
LONG_NAMES = ["W" * 80, "Multiple pools with lifetime learning and a faster prey " * 3, "捕" * 40, "Щ" * 80]


def named(names, **changes):
    return study({name: [10 + place, 2000, 35 * place] for place, name in enumerate(names)}, **changes)


def many_axes():
    axes = {
        "method.kind": ["pal", "multiple_pools"],
        "world.inherit_learning": [False, True],
        "world.hold_rule": ["confined", "zero_speed"],
        "world.robot_falloff_mm": [10.5, 20.25],
        "episode_budget": [1_000_000, 30_000_000],
    }
    return [
        outcome(place * replication % 97, replication, dict(zip(axes, levels, strict=True)))
        for place, levels in enumerate(itertools.product(*axes.values()))
        for replication in (1, 2, 3)
    ]


def long_runs():
    generations = [0, *(2**power for power in range(20))]
    tested = {"generation": generations, "episodes": generations, "score": [-0.000123] * len(generations)}
    return [replace(run, generation=1_000_000, tested=tested) for run in named(["one", "two"])]


STUDIES = {
    "plain": named(["old", "new"]),
    "awkward": named(AWKWARD_NAMES),
    "scripts": named(SCRIPTS),
    "long names": named(LONG_NAMES),
    "unpaired": [run for n, name in enumerate(LONG_NAMES) for run in named([name], experiment=n)],
    "many axes": many_axes(),
    "long runs": long_runs(),
    "no results": [replace(run, state="queued", score=None, tested={}) for run in named(["a", "b"])],
}


def compiled(body, folder, points=10):
    """pdflatex's log."""
    document = rf"\documentclass[{points}pt]{{article}}{PREAMBLE}\begin{{document}}{body}\end{{document}}"
    (folder / "paper.tex").write_text(document, encoding="ascii")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "paper.tex"]
    for _ in range(2):  # a longtable learns its widths in the first pass
        done = subprocess.run(command, cwd=folder, capture_output=True, encoding="latin-1")
        assert done.returncode == 0, done.stdout[-1000:]
    return (folder / "paper.log").read_text(encoding="latin-1")


def placed(table):
    """As the manual says: in a float, unless it is a longtable."""
    return f"\n{table}\n" if r"\begin{longtable}" in table else f"\\begin{{table}}\n{table}\\end{{table}}"


def test_the_manual_states_the_preamble():
    assert PREAMBLE in (Path(__file__).parents[3] / "docs/studies.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "points"),
    [
        *((name, 10) for name in STUDIES),
        ("long names", 11),
        ("unpaired", 12),
        ("many axes", 12),
        ("scripts", 12),
    ],
)
def test_every_table_compiles_and_fits_the_page(name, points, tmp_path):
    report = Report(STUDIES[name])
    tables = [report.table(table).to_latex() for table in report.tables]
    log = compiled("\\clearpage\n".join(map(placed, tables)), tmp_path, points)
    assert re.findall(r"Overfull \\hbox.*|Float too large.*|Missing character.*", log) == []


@pytest.mark.parametrize("name", STUDIES)
def test_no_number_is_lost_to_make_a_table_fit(name):
    report = Report(STUDIES[name])
    for table in map(report.table, ("comparisons", "milestones", "summary")):
        printed = set(re.split(r" & | \\\\\n|\n", table.to_latex().replace("$-$", "-")))
        numeric = [column.numeric for column in table.brief_columns]
        numbers = {cell for row in table.cells() for cell in itertools.compress(row, numeric)}
        assert set(map(escaped, numbers)) <= printed


def test_every_character_compiles_and_is_no_wider_than_was_allowed_for(tmp_path):
    characters = [chr(code) for code in (*range(0x21, 0x530), *range(0x1E00, 0x2300), 0x6355, 0x1F43A)]
    checks = [
        rf"\setbox0\hbox{{{escaped(character)}}}"
        rf"\ifdim\wd0>{width_of(character) + 0.03:.2f}em\typeout{{Too wide: {ord(character):X}}}\fi"
        for character in characters
    ]
    log = compiled("\n".join([r"\footnotesize", *DEFINITIONS.values(), *checks, "."]), tmp_path)
    assert re.findall(r"Too wide.*|Missing character.*", log) == []


def test_russian_and_greek_are_set_as_letters_and_other_scripts_stay_distinct():
    alphabets = "".join(map(chr, (*range(0x410, 0x450), *range(0x3AC, 0x3CF))))
    assert r"\ppchar" not in escaped(alphabets)
    assert escaped("捕") == r"\ppchar{25429}{[U+6355]}"
