/** The lines that a run's chart can draw for one measure. */

/**
 * @typedef {Record<string, number[]>} Table Columns of equal length, with `generation` and `episodes`.
 * @typedef {{training: Table, fresh: Table, punctuated: Table, stages: Table}} Curve See experiments/presenters/curves.py.
 * @typedef {Record<string, (number | null)[]>} Tallies Beside the rows of a curve's `fresh`.
 * @typedef {{generation: number, episodes: number, value: number}} Point
 * @typedef {object} Series
 * @property {string} style
 * @property {string} label
 * @property {Point[]} points
 * @property {number} [level] In place of points, for a line that holds in every generation.
 */

const BEST = { style: "best", label: "Best team, training" };
const MEAN = { style: "mean", label: "Mean, training" };
/** @type {Record<string, {style: string, label: string, columns: string[]}[]>} A line's column is the first that a curve has. */
const TRAINING = {
  score: [
    { ...BEST, columns: ["best"] },
    { ...MEAN, columns: ["mean"] },
  ],
  fitness: [
    { ...BEST, columns: ["best_fitness", "best"] },
    { ...MEAN, columns: ["mean_fitness", "mean"] },
  ],
  capture_rate: [{ ...MEAN, label: "All teams, training", columns: ["capture_rate"] }],
};
const BASELINES = { random: "Random team", scripted: "Scripted team" };

/**
 * @param {string} measure
 * @param {Curve} curve
 * @param {Tallies} tallies
 * @param {Record<string, number>} results The finished run's measures, whose baselines are drawn.
 * @returns {Series[]} The champion's line first.
 */
export function seriesOf(measure, { training, fresh }, tallies, results) {
  const champion = { style: "fresh", label: "Champion, fresh episodes", points: pointsOf(fresh, fresh[measure] ?? tallies[measure]) };
  const trained = (TRAINING[measure] ?? []).map(({ style, label, columns }) => {
    const values = columns.map((column) => training[column]).find(Boolean);
    return { style, label, points: pointsOf(training, values) };
  });
  const baselines = Object.entries(BASELINES)
    .map(([style, label]) => ({ style, label, points: [], level: results[`${style}_${measure}`] }))
    .filter(({ level }) => level !== undefined);
  return [champion, ...trained, ...baselines];
}

/**
 * @param {Curve} curve
 * @param {number} generation
 * @returns {number} The stage of the curriculum in which this generation trained.
 */
export function stageAt({ stages }, generation) {
  return stages.generation.filter((first) => first <= generation).length;
}

/**
 * @param {Table} table
 * @param {(number | null)[]} [values]
 * @returns {Point[]} The rows that have a value.
 */
function pointsOf(table, values = []) {
  return table.generation.flatMap((generation, row) => {
    const value = values[row];
    return typeof value === "number" ? [{ generation, episodes: table.episodes[row], value }] : [];
  });
}
