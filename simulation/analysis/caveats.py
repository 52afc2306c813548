"""What a reader must know before trusting a report's numbers."""

from collections import Counter

from simulation.analysis.design import Design
from simulation.analysis.known_measures import is_tally, meaning_of
from simulation.analysis.table import counted
from simulation.core.measures import SCORE, Measure

_UNEQUAL_COST = 1.1


def study_caveats(design: Design) -> list[str]:
    """Those that hold whatever the measure."""
    runs = design.runs
    finished = [run for run in runs if run.finished]
    found = []
    if missing := Counter(run.state for run in runs if not run.finished):
        states = ", ".join(f"{count:,} {state}" for state, count in sorted(missing.items()))
        found.append(
            f"Only {len(finished):,} of {len(runs):,} runs have finished ({states}). The others are left "
            "out of final results and tests; curves include runs under way, as far as they have come."
            if finished
            else f"No run has finished yet ({states}). Curves show runs under way, as far as they have come."
        )
    if any(len({run.generation for run in one.runs if run.finished}) > 1 for one in design.conditions):
        found.append("Some runs were extended alone, so replications of one condition differ in length.")
    spent = [run.episodes for run in finished]
    if len(design.conditions) > 1 and spent and max(spent) > _UNEQUAL_COST * min(spent):
        found.append(
            f"Runs spent from {min(spent):,} to {max(spent):,} episodes on evolution, so these "
            "comparisons are not at equal cost. An episode budget that pays for many generations of each "
            "would level them."
        )
    if len({run.config["world"]["kind"] for run in runs}) > 1:
        found.append("These runs are from different worlds, whose scores count different things.")
    if early := sum(run.ended_early for run in runs):
        found.append(
            f"Of the {counted(len(finished), 'finished run')}, {early:,} ended before the curriculum reached "
            "the full task. Their results are of the full task all the same."
        )
    return found


def measure_caveats(design: Design, measure: Measure) -> list[str]:
    found, title = [], measure.title.lower()
    if (unlike := unlike_in(design, measure)) and measure.name != SCORE.name:
        found.append(
            f"These runs have different {unlike}, so {title} means something else in each. It is compared only "
            f"where the {unlike} are the same."
        )
    counting = [one for one in design.conditions if is_tally(measure.name, one.runs[0].config)]
    finished = [run for condition in counting for run in condition.runs if run.finished]
    if uncounted := sum(measure.name not in run.measures for run in finished):
        found.append(
            f"An earlier version, which did not count {title}, finished {uncounted:,} of these runs. They are left out."
        )
    return found


def ended_early_note(stage: int, last_stage: int) -> str:
    return (
        f"This run ended in stage {stage} of {last_stage}, so it never trained on the full task. "
        "Its results are of the full task all the same. More generations may take it there."
    )


def unlike_in(design: Design, measure: Measure) -> str:
    """What gives the measure another meaning in some conditions, such as "objectives", if anything does."""
    meanings = {
        pair for one in design.conditions for pair in meaning_of(measure.name, one.runs[0].config).items()
    }
    versions = Counter(what for what, _ in meanings)
    return next((what for what in ("worlds", *versions) if versions[what] > 1), "")
