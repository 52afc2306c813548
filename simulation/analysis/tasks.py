"""What a run's config asks of its teams. It is read from the stored table, which may be an earlier release's."""

from simulation.analysis.labels import ConfigTable, SettingLabels, in_sentence
from simulation.config.curriculum import Curriculum
from simulation.config.model import Config

_ONLY_THE_SCORE = {"score": 1}


def weights_of(config: ConfigTable) -> dict[str, float]:
    """The objective's weights that are not 0, by tally."""
    return {name: weight for name, weight in config.get("objective", _ONLY_THE_SCORE).items() if weight}


def has_own_objective(config: ConfigTable) -> bool:
    """Whether fitness is anything but the score."""
    return weights_of(config) != _ONLY_THE_SCORE


def curriculum_of(config: ConfigTable) -> Curriculum:
    return Curriculum.model_construct(**config.get("curriculum", {}))


def last_stage_of(config: ConfigTable) -> int:
    """The stage that is the full task, or 0 without a curriculum."""
    return curriculum_of(config).last_stage


def stage_title(config: Config, stage: int) -> str:
    """As in "Stage 12 of 30: prey speed 0.768"."""
    place = f"Stage {stage} of {config.curriculum.last_stage}"
    if stage >= config.curriculum.last_stage:
        return f"{place}: the full task"
    table = config.table()
    values = config.curriculum.values_at(stage, config.task).items()
    return f"{place}: {', '.join(_phrase(SettingLabels(key, [table]), value) for key, value in values)}"


def _phrase(labels: SettingLabels, value: float) -> str:
    rounded = value if isinstance(value, int) else float(f"{value:.3g}")
    return f"{in_sentence(labels.title)} {labels.value(rounded)} {labels.unit}".rstrip(" ×")
