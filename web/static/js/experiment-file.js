// The values of an experiment file: read from fields, and written as YAML.

/** @typedef {string | number | undefined | Value[] | {[key: string]: Value}} Value */
/** @typedef {{[key: string]: Value}} Mapping */

/**
 * Returns nothing for an empty field, a number for a plain one, and otherwise the text, for the server to read.
 * @param {string} text
 * @returns {Value}
 */
export function typed(text) {
  const trimmed = text.trim();
  if (trimmed === "") return undefined;
  const number = Number(trimmed);
  return String(number) === trimmed && Number.isFinite(number) ? number : trimmed;
}

/** @param {string} text such as "20 to 200 step 20" or "20, 40, 60" @returns {Value} */
export function sweptValues(text) {
  const range = /^(?:from\s+)?(?<from>.+?)\s+to\s+(?<to>.+?)(?:,?\s+(?<how>step|by|factor)\s+(?<by>.+))?$/i.exec(text.trim());
  if (range?.groups) {
    const { from, to, how = "", by = "" } = range.groups;
    return { from: typed(from), to: typed(to), [how.toLowerCase() === "factor" ? "factor" : "step"]: typed(by) };
  }
  const separator = [/;/, /,\s+/].find((candidate) => candidate.test(text)) ?? ",";
  return text
    .split(separator)
    .map(typed)
    .filter((value) => value !== undefined);
}

/**
 * Nests values by their dotted keys.
 * @param {[string, Value][]} entries
 */
export function nested(entries) {
  /** @type {Mapping} */
  const root = {};
  for (const [key, value] of entries) {
    const path = key.split(".");
    const last = path.pop() ?? "";
    let within = root;
    for (const step of path) within = /** @type {Mapping} */ (within[step] ??= {});
    within[last] = value;
  }
  return root;
}

/** The stored items that a file names. */
export class Files {
  /** @type {Record<string, string>} References to items, by their file names. */
  items = {};

  /**
   * Returns the file name of an item.
   * @param {string} ref
   * @param {string} name
   * @param {string} [extension]
   */
  name(ref, name, extension = "") {
    const stem = name.replace(/\.go$/, "").replace(/[/\\]/g, "-");
    const isTaken = (/** @type {string} */ file) =>
      file === "experiment" || (Object.hasOwn(this.items, file) && this.items[file] !== ref);
    let free = stem + extension;
    for (let n = 2; isTaken(free); n++) free = `${stem} ${n}${extension}`;
    this.items[free] = ref;
    return free;
  }
}

/** @param {Mapping} mapping @returns {string} YAML with a line for each key, and for each key below those */
export function yamlOf(mapping) {
  const lines = given(mapping).flatMap(([key, value]) => {
    if (typeof value !== "object" || Array.isArray(value)) return pair([key, value]);
    return [`${key}:`, ...given(value).map((entry) => `  ${pair(entry)}`)];
  });
  return `${lines.join("\n")}\n`;
}

/** @param {Mapping} mapping */
function given(mapping) {
  return Object.entries(mapping).filter(([, value]) => value !== undefined);
}

/** @param {[string, Value]} entry */
function pair([key, value]) {
  return `${flow(key)}: ${flow(value)}`;
}

/** @param {Value} value @returns {string} on one line */
function flow(value) {
  if (Array.isArray(value)) return `[${value.map(flow).join(", ")}]`;
  if (typeof value === "object") return `{${given(value).map(pair).join(", ")}}`;
  const isPlainWord = typeof value === "string" && /^(?!(true|false|null)$)[a-z][\w.-]*$/.test(value);
  return isPlainWord ? value : JSON.stringify(value);
}
