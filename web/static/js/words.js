// Numbers as pages word them.

/** @param {number} n @returns {string} such as "28,481" */
export function grouped(n) {
  return n.toLocaleString("en");
}

/** @param {number} n @param {string} noun @returns {string} such as "1 task" and "28,481 tasks" */
export function plural(n, noun) {
  return `${grouped(n)} ${noun}${n === 1 ? "" : "s"}`;
}

/**
 * Rounds a number for reading, but never by more than its fraction.
 * @param {number} value
 * @param {number} [digits] how many are significant
 */
export function figure(value, digits = 5) {
  return value.toLocaleString("en", {
    maximumSignificantDigits: digits,
    maximumFractionDigits: 0,
    roundingPriority: "morePrecision",
  });
}

/** @param {{label: string, unit?: string}} measure @returns {string} such as "makespan (s)" */
export function withUnit({ label, unit }) {
  return unit ? `${label} (${unit})` : label;
}
