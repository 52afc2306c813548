from simulation.config.model import parse_config
from simulation.config.sweep import expand
from simulation.config_files import load_config, parse_toml


def test_the_papers_study_is_40_conditions_of_10_replications():
    runs = expand(load_config("nitschke-study"))
    assert len({(run.condition, run.replication) for run in runs}) == len(runs) == 400
    assert [run.replication for run in runs[:41]] == [1] * 40 + [2]
    assert runs[0].condition == "prey = 1, predators = 2, method = single_pool, learning = false"


def test_each_run_stands_alone():
    for run in expand(parse_config({"replications": 2, "sweep": {"world.prey": [1, 2]}})):
        (again,) = expand(parse_config(run.config.table()))
        assert (again.config, again.replication) == (run.config, run.replication)


def test_named_conditions_cross_with_the_sweep_and_dotted_keys_need_no_quotes():
    text = """
    [sweep]
    method.kind = ["Single-Pool", "pal"]
    [conditions.crowd]
    world.predators = 4
    "world.prey" = 2
    [conditions.plain]
    """
    runs = expand(parse_config(parse_toml(text)))
    assert runs[0].axes == {"condition": "crowd", "method.kind": "single_pool"}
    assert [(run.config.world.robots, run.config.method.kind) for run in runs] == [
        (6, "single_pool"),
        (6, "pal"),
        (4, "single_pool"),
        (4, "pal"),
    ]


def test_a_budget_buys_each_method_as_many_whole_generations_as_it_can():
    config = load_config(
        "blumenthal-parker", ["episode_budget=300000", "sweep.method.kind=[pal, team_genome]"]
    )
    # pal: two punctuations of 131,072 and 126 generations of 256; the third punctuation is too dear.
    assert [run.config.generations for run in expand(config)] == [128, 300_000 // 64]
