/** A plot's axis: round ticks, and the mapping from values to pixels. */

/**
 * @typedef {object} Scale
 * @property {number[]} ticks
 * @property {(value: number) => number} toPixel
 */

/**
 * An axis that includes 0.
 * @param {number} highest The largest value to show.
 * @param {[number, number]} pixels Where the axis's ends lie.
 * @param {object} options
 * @param {number} options.spacing The fewest pixels between two ticks.
 * @param {number} [options.lowest] The smallest value to show.
 * @param {number} [options.finest] The smallest step between two ticks.
 * @param {boolean} [options.roundUp] Whether the axis goes on to the next tick.
 * @returns {Scale}
 */
export function scale(highest, [start, end], { spacing, lowest = 0, finest = 0, roundUp = false }) {
  const bottom = Math.min(lowest, 0);
  const top = Math.max(highest, 0) || (bottom ? 0 : 1);
  const least = Math.max((top - bottom) / Math.max(Math.abs(end - start) / spacing, 1), finest);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * [1, 2, 5, 10].find((digit) => digit * power >= least);
  const steps = roundUp ? Math.ceil(top / step - 1e-9) : Math.floor(top / step + 1e-9);
  const first = Math.floor(bottom / step + 1e-9);
  const limit = roundUp ? steps * step : top;
  return {
    ticks: Array.from({ length: steps - first + 1 }, (_, index) => (first + index) * step),
    toPixel: (value) => start + ((end - start) * (value - first * step)) / (limit - first * step),
  };
}
