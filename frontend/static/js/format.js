/** Numbers as people read them. A missing one is a dash. */

const MISSING = "–";

/**
 * @param {Intl.NumberFormatOptions} options
 * @returns {(value: number | null | undefined) => string}
 */
function formatter(options) {
  const { format } = new Intl.NumberFormat("en", options);
  return (value) => (Number.isFinite(value) ? format(value) : MISSING);
}

/** 1,234.5 */
export const number = formatter({ maximumFractionDigits: 1 });
/** 1.23M */
export const compact = formatter({ notation: "compact", maximumSignificantDigits: 3 });
/** 12.5%, from a share of 1 */
export const percent = formatter({ style: "percent", maximumFractionDigits: 1 });

/**
 * @param {number} seconds
 * @returns {string} Such as "45 s", "12 min" or "3.5 h".
 */
export function duration(seconds) {
  if (seconds < 100) return `${seconds < 10 ? number(seconds) : Math.round(seconds)} s`;
  if (seconds < 100 * 60) return `${Math.round(seconds / 60)} min`;
  if (seconds < 48 * 3600) return `${number(seconds / 3600)} h`;
  return `${number(seconds / 86400)} days`;
}

/**
 * @param {number} seconds An estimate.
 * @returns {string}
 */
export function roughDuration(seconds) {
  return duration(Math.max(Math.round(Number(seconds.toPrecision(2))), 1));
}
