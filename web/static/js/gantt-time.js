// Words and ticks for simulated time.

const MINUTE = 60;
const HOUR = 3600;
const DAY = 86400;

/** Runs longer than this are read on a clock; shorter ones in seconds. */
const CLOCK_FROM = 3 * HOUR;

const CLOCK_STEPS = [15, 30, MINUTE, 120, 300, 600, 900, 1800, HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY];

/** @param {number} least @returns {number} the first of 1, 2, 5, 10, 20... that is not less */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((m) => m * power >= least) ?? 10);
}

/** @param {number} n @param {number} decimals */
function number(n, decimals) {
  return n.toLocaleString("en", { maximumFractionDigits: Math.min(Math.max(decimals, 0), 15) });
}

/** @param {number} seconds @param {number} step how finely to read it */
function clock(seconds, step) {
  const decimals = Math.min(9, Math.max(0, -Math.floor(Math.log10(step))));
  const [whole, fraction] = seconds.toFixed(decimals).split(".");
  const total = Number(whole);
  const days = Math.floor(total / DAY);
  if (step >= DAY) return `${number(days, 0)} d`;
  const parts = [Math.floor((total % DAY) / HOUR), Math.floor((total % HOUR) / MINUTE)];
  if (step < MINUTE) parts.push(total % MINUTE);
  const time = parts.map((part) => String(part).padStart(2, "0")).join(":");
  if (!days && step >= MINUTE) return `${time} h`; // or it could be read as minutes and seconds
  return (days ? `${days} d ` : "") + time + (fraction ? `.${fraction}` : "");
}

/**
 * Round instants in a window, about `count` of them.
 * @param {number} from @param {number} to @param {number} count @param {number} end of the whole run
 * @returns {{time: number, text: string}[]}
 */
export function ticks(from, to, count, end) {
  const least = (to - from) / Math.max(count, 1);
  const onClock = end > CLOCK_FROM;
  let step = roundStep(least);
  if (onClock && least > 10) step = CLOCK_STEPS.find((s) => s >= least) ?? DAY * roundStep(least / DAY);
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.max(0, Math.floor(to / step) - first + 1) }, (_, i) => {
    const time = (first + i) * step + 0; // never -0
    return { time, text: onClock ? clock(time, step) : `${number(time, -Math.floor(Math.log10(step)))} s` };
  });
}

/** @param {number} seconds @param {number} end of the whole run @returns {string} an instant, as the axis reads */
export function instant(seconds, end) {
  return end > CLOCK_FROM ? clock(seconds, 1) : `${number(seconds, 3 - Math.min(0, Math.floor(Math.log10(end))))} s`;
}

/** @param {number} seconds @returns {string} a length of time, to four figures */
export function duration(seconds) {
  /** @type {[number, number, string][]} */
  const units = [
    [2 * DAY, DAY, "d"],
    [2 * HOUR, HOUR, "h"],
    [10 * MINUTE, MINUTE, "min"],
  ];
  const [, size, unit] = units.find(([from]) => seconds >= from) ?? [0, 1, "s"];
  return `${(seconds / size).toLocaleString("en", { maximumSignificantDigits: 4 })} ${unit}`;
}
