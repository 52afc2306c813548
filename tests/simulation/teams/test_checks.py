import numpy as np
import pytest

from simulation import ConfigError, Team, configure
from tests.support.configs import tiny_config
from tests.support.teams import chasers, random_team

pytestmark = pytest.mark.filterwarnings("error")

HEXAPOD = {"world.kind": "hexapod"}


@pytest.mark.parametrize("make", [chasers, lambda: random_team(HEXAPOD)])
@pytest.mark.parametrize("convert", [np.ndarray.tolist, list, np.asfortranarray, np.float64])
def test_lists_and_arrays_make_the_same_team(make, convert):
    team = make()
    same = Team(team.config, convert(team.genomes))
    assert np.array_equal(same.scores.scores, team.scores.scores)
    assert np.array_equal(same.without(np.int64(2)).genomes, np.delete(team.genomes, 1, axis=0))


def test_a_team_keeps_its_own_genomes():
    genomes = np.ones((3, 33), np.float32)
    team = Team(tiny_config(), genomes)
    genomes[:] = np.nan
    assert (team.genomes == 1).all()
    with pytest.raises(ValueError, match="read-only"):
        team.genomes[0] = 0


def test_a_prey_alone_takes_an_empty_list():
    assert Team(tiny_config({"world.predators": 0}), []).record(0).predators == 0


@pytest.mark.parametrize(
    ("changes", "allowed", "genes"),
    [
        ({}, "a number from -10 to 10", [np.nan, np.inf, 10.01, -11, 1e300]),
        (HEXAPOD, "a whole number from 0 to 1023", [np.nan, np.inf, 0.5, -1, 1024, 2**16, 2**16 + 5]),
    ],
)
def test_a_gene_that_the_world_does_not_have_is_refused_by_its_place(changes, allowed, genes):
    team = random_team(changes)
    for gene in genes:
        genomes = team.genomes.tolist()
        genomes[2][7] = gene
        with pytest.raises(ValueError, match=rf"must be {allowed}, but genomes\[2\]\[7\] is"):
            Team(team.config, genomes)


@pytest.mark.parametrize(
    ("genomes", "error", "words"),
    [
        (np.zeros((2, 33)), ValueError, r"shape \(2, 33\)"),
        (np.zeros((33, 3)), ValueError, r"shape \(33, 3\)"),
        (np.zeros(99), ValueError, r"shape \(99,\)"),
        ([], ValueError, r"shape \(0,\)"),
        ([[0] * 33, [0] * 33, [0] * 32], ValueError, "unequal lengths"),
        ([["1"] * 33] * 3, TypeError, "type str"),
        (np.ones((3, 33), bool), TypeError, "type bool"),
        (np.ones((3, 33), complex), TypeError, "type complex"),
        (None, TypeError, "not NoneType"),
        ("team.npy", TypeError, "not str"),
    ],
)
def test_genomes_of_another_shape_or_type_are_refused(genomes, error, words):
    with pytest.raises(error, match=f"Expected 3 genomes of 33 genes.*{words}"):
        Team(tiny_config(), genomes)


def test_a_config_is_one_condition_or_names_one():
    genomes = np.zeros((3, 33))
    assert Team("quickstart", genomes).config == configure("quickstart")
    study = tiny_config(sweep={"world.prey": [1, 2]})
    for several in (study, "nitschke-study"):
        with pytest.raises(ConfigError, match="one condition"):
            Team(several, genomes)
    assert Team(configure(study, sweep={}, conditions={}), genomes).config == tiny_config()
    with pytest.raises(TypeError, match=r"Expected a Config.*not dict"):
        Team({"world": {}}, genomes)
