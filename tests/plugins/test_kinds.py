"""How kinds are found. Each is defined in a process of its own, as none can be taken back."""

import json

import pytest

import simulation
from simulation.config.model import parse_config
from simulation.core.settings import ConfigError
from simulation.methods.single_pool import SinglePoolSettings
from tests.support.plugins import install, install_example, python_with

OPENING = """
from typing import Literal
import simulation
from simulation.methods.single_pool import SinglePoolSettings
"""


def subclass(name, kind):
    return f"class {name}(SinglePoolSettings):\n    kind: Literal['{kind}'] = '{kind}'\n"


def test_a_kind_that_is_taken_is_refused_with_both_names():
    with pytest.raises(ConfigError, match=r"Impostor cannot have the kind single_pool.*\.SinglePoolSettings"):

        class Impostor(SinglePoolSettings):
            kind: str = "single_pool"

    assert type(parse_config({"method": {"kind": "single_pool"}}).method) is SinglePoolSettings


def test_a_class_that_only_inherits_a_kind_neither_replaces_it_nor_is_run_as_it():
    class Heir(SinglePoolSettings):
        pass

    assert type(parse_config({"method": {"kind": "single_pool"}}).method) is SinglePoolSettings
    with pytest.raises(ConfigError, match="Heir would be taken for single_pool"):
        simulation.configure(method=Heir())


def test_a_cell_may_define_its_class_again_but_no_other_may_take_its_kind(tmp_path):
    program = f"""{OPENING}
{subclass("Mine", "mine") * 2}
assert type(simulation.configure(method={{"kind": "mine"}}).method) is Mine and Mine.title == "Mine"
assert "mine" not in simulation.MethodSettings.kinds()
try:
    exec({subclass("Other", "mine")!r})
except simulation.ConfigError as error:
    print(error)
"""
    assert "__main__.Other cannot have the kind mine, which is that of __main__.Mine" in (
        python_with(tmp_path, program).stdout
    )


def test_a_broken_plug_in_stops_nothing_else_and_says_why(tmp_path):
    install_example(tmp_path)
    modules = {
        "crash": f"{subclass('It', 'crash')}import no_such_library",
        "quits": "raise SystemExit('Bye')",
        "thief": subclass("It", "pal"),
        "misnamed": subclass("It", "other"),
        "plain": "It = 3",
        "needy": f"{subclass('It', 'needy')}    needed: int",
        "twice": subclass("It", "twice"),
    }
    for name, text in modules.items():
        (tmp_path / f"{name}.py").write_text(OPENING + text)
    install(tmp_path, "faulty", {"predprey.methods": {name: f"{name}:It" for name in modules}})
    install(tmp_path, "rival", {"predprey.methods": {"twice": "twice:It"}})
    program = f"""
import json, simulation
from simulation.config.reference import page
refusals = {{}}
for name in {list(modules)}:
    try:
        simulation.configure(method={{"kind": name}})
    except simulation.ConfigError as error:
        refusals[name] = str(error)
added = simulation.MethodSettings.kinds().keys() - simulation.MethodSettings.built_in_kinds().keys()
print(json.dumps([refusals, list(added), page()]))
"""
    done = python_with(tmp_path, program)
    refusals, added, reference = json.loads(done.stdout)
    causes = {
        "crash": "No module named 'no_such_library'",
        "quits": "SystemExit: Bye",
        "thief": "thief.It cannot have the kind pal, which is that of simulation.methods.pal.PalSettings",
        "misnamed": "must have the name of its kind, other",
        "plain": "must name a subclass of MethodSettings",
        "needy": "needed Field required",
        "twice": "faulty and rival each have one",
    }
    for name, cause in causes.items():
        assert f"The plug-in {name} of the package faulty cannot be used" in refusals[name]
        assert cause in refusals[name]
        assert done.stderr.count(cause) == 1
    assert added == ["climb"]
    assert "climb" not in reference
    assert '"tag"' not in reference


def test_settings_get_the_world_beside_them_or_else_their_parents(tmp_path):
    (package := tmp_path / "slow").mkdir()
    (package / "settings.py").write_text("""
from typing import Literal
from simulation.worlds.hexapod.settings import HexapodSettings
class Own(HexapodSettings):
    kind: Literal["own"] = "own"
class Borrowed(HexapodSettings):
    kind: Literal["borrowed"] = "borrowed"
""")
    (package / "world.py").write_text("""
from simulation.worlds.hexapod.world import HexapodWorld
from slow.settings import Own
class OwnWorld(HexapodWorld, settings=Own): ...
""")
    (half := tmp_path / "half").mkdir()
    (half / "settings.py").write_text(
        (package / "settings.py").read_text().replace('"own"', '"half"').partition("class Bor")[0]
    )
    (half / "world.py").write_text("import no_such_library")
    worlds = {"own": "slow.settings:Own", "borrowed": "slow.settings:Borrowed", "half": "half.settings:Own"}
    install(tmp_path, "slow", {"predprey.worlds": worlds})
    program = """
import simulation
from simulation.worlds.base import WorldSettings
worlds = [simulation.configure(world={"kind": kind}).world for kind in ("borrowed", "own", "hexapod")]
assert "half" not in WorldSettings.all_kinds()
print(*(world.world_type().__name__ for world in worlds))
"""
    assert python_with(tmp_path, program).stdout == "HexapodWorld OwnWorld HexapodWorld\n"


@pytest.mark.parametrize(
    ("settings", "refusal"),
    [
        ({"method": {"kind": "climb"}}, "method.kind must be one of"),
        ({"sweep": {"world.kind": ["khepera", "tag"]}}, "world.kind must be one of"),
        ({"plugins": {"method.climb": "any"}}, "plugins is not a setting"),
        ({"sweep": {"plugins.x": [1, 2]}}, "plugins.x is not a setting"),
    ],
)
def test_new_input_that_names_an_unknown_kind_is_refused(settings, refusal):
    with pytest.raises(ConfigError, match=refusal):
        simulation.configure(**settings)
