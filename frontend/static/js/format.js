/** Numbers as people read them. A missing one is a dash. */

const MISSING = "–";

/**
 * @param {Intl.NumberFormatOptions} options
 * @returns {(value: number | null | undefined) => string}
 */
function formatter(options) {
  const { format } = new Intl.NumberFormat("en", { signDisplay: "negative", ...options });
  return (value) => (Number.isFinite(value) ? format(value) : MISSING);
}

/** 1,234.5 or 0.043 */
export const number = formatter({ maximumFractionDigits: 1, maximumSignificantDigits: 2, roundingPriority: "morePrecision" });
/** 1.23M */
export const compact = formatter({ notation: "compact", maximumSignificantDigits: 3 });
/** 12.5%, from a share of 1 */
export const percent = formatter({ style: "percent", maximumFractionDigits: 1 });
const twoDigits = formatter({ maximumSignificantDigits: 2 });

/**
 * @param {number} seconds
 * @returns {string} Such as "45 s", "12 min" or "3.5 h".
 */
export function duration(seconds) {
  if (seconds < 100) return `${twoDigits(seconds)} s`;
  if (seconds < 100 * 60) return `${twoDigits(seconds / 60)} min`;
  if (seconds < 48 * 3600) return `${twoDigits(seconds / 3600)} h`;
  return `${twoDigits(seconds / 86400)} days`;
}

/**
 * @param {number} seconds An estimate.
 * @returns {string}
 */
export function roughDuration(seconds) {
  return duration(Math.max(Math.round(seconds), 1));
}
