from experiments.selectors.descriptions import described_settings, outline
from experiments.selectors.differences import differing_settings
from experiments.selectors.task_descriptions import curriculum_outlook, formula
from simulation.analysis.labels import SettingLabels
from simulation.config.model import parse_config
from simulation.config.sections import TASK_SECTIONS

ENCIRCLE = parse_config(
    {
        "controller": {"sees_mates": True},
        "objective": {"score": 0, "held_in_open": 1, "closeness": 0.3, "spread": 0.1},
        "curriculum": {"start.world.prey_speed": 0.48, "advance": "earned", "tally": "held_in_open"},
    }
)


def card(table):
    return {row.title: (row.text, row.notable) for row in described_settings(table)}


def test_the_card_and_the_outline_tell_the_task():
    rows = card(ENCIRCLE.table())
    assert rows["Sees team-mates"] == ("on", True)
    assert rows["Objective"][0] == formula(ENCIRCLE.table())
    assert "moves prey speed from 0.48 to 1.2 ×" in rows["Curriculum"][0]
    assert rows["Discs"] == ("none", False)
    assert outline(ENCIRCLE.table()).endswith("fitness from held in the open and 2 more · curriculum")


def test_a_setting_without_effect_shows_only_if_a_study_may_switch_it_on():
    table = {"controller": {"memory": True}}
    assert "Memory" not in card(parse_config(table).table())
    assert card(parse_config(table | {"sweep": {"controller.hidden": [0, 8]}}).table())["Memory"] == (
        "on",
        True,
    )


def test_the_outline_tells_the_arena_and_leaves_out_what_has_no_effect():
    world = {"arena": "round", "arena_mm": 900, "obstacles": [[300, 400, 50], [600, 400, 50]]}
    table = {"world": world, "controller": {"memory": True, "signals": 2}}
    assert outline(parse_config(table).table()).endswith("pools · arena: round · discs: 2 · signals: 2")
    swept = parse_config({"sweep": {"world.walls": [[], [[100, 100, 100, 300]]]}})
    assert outline(swept.table()).endswith("pools · inner walls: 0, 1")


def test_a_formula_has_signs_and_every_swept_weight():
    table = {"objective": {"score": 0, "bumps": -2}, "sweep": {"objective.spread": [0, 0.5]}}
    assert formula(parse_config(table).table()) == "fitness = (0 or 0.5) × spread − 2 × bumps"
    labels = SettingLabels("objective.energy", [table | {"world": {"kind": "hexapod"}}])
    assert labels.heading == "Weight of energy"


def test_the_outlook_says_whether_a_run_reaches_the_full_task():
    eased = parse_config({"curriculum": {"start.world.prey_speed": 0.5}, "generations": 101})
    assert curriculum_outlook([eased]) == "The full task begins after 100 generations."
    assert "ends before the full task" in curriculum_outlook([eased.changed({"generations": 100})])


def test_a_config_stored_without_a_task_reads_as_the_default_one():
    today = parse_config({}).table()
    old = {key: value for key, value in today.items() if key not in TASK_SECTIONS}
    assert outline(old) == outline(today)
    assert card(old)["Objective"] == ("fitness = score", False)
    assert differing_settings([old, today]) == {}


def test_compare_leaves_out_what_nobody_chose():
    others = [parse_config({"world": {"kind": kind}}).table() for kind in ("khepera", "hexapod")]
    rows = {key.label: texts for key, texts in differing_settings([ENCIRCLE.table(), *others]).items()}
    assert rows["Weight of spread"] == ["0.1", "0", "0"]
    assert rows["Earned by"] == ["held in the open", "–", "–"]
    assert not rows.keys() & {"Weight of bumps", "Hidden units", "Learning rate"}
