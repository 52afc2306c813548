/** A plot's axis: round ticks, and the mapping from values to pixels. */

/**
 * @typedef {object} Scale
 * @property {number[]} ticks
 * @property {(value: number) => number} toPixel
 */

/**
 * An axis that starts at 0.
 * @param {number} highest The largest value to show.
 * @param {[number, number]} pixels Where 0 and the axis's end lie.
 * @param {object} options
 * @param {number} options.spacing The fewest pixels between two ticks.
 * @param {number} [options.finest] The smallest step between two ticks.
 * @param {boolean} [options.roundUp] Whether the axis goes on to the next tick.
 * @returns {Scale}
 */
export function scale(highest, [start, end], { spacing, finest = 0, roundUp = false }) {
  const top = highest > 0 ? highest : 1;
  const least = Math.max(top / Math.max(Math.abs(end - start) / spacing, 1), finest);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * [1, 2, 5, 10].find((digit) => digit * power >= least);
  const steps = roundUp ? Math.ceil(top / step - 1e-9) : Math.floor(top / step + 1e-9);
  const limit = roundUp ? steps * step : top;
  return {
    ticks: Array.from({ length: steps + 1 }, (_, index) => index * step),
    toPixel: (value) => start + ((end - start) * value) / limit,
  };
}
