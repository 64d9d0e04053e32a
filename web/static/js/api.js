// Calls the server's JSON API.

/**
 * @typedef {object} Problem One thing that is wrong, and where.
 * @property {string} message
 * @property {string} [key]
 * @property {string} [file]
 * @property {number} [line]
 * @property {number} [column]
 */

/**
 * @typedef {object} Item Anything that is stored.
 * @property {string} id
 * @property {string} kind
 * @property {string} name
 * @property {string} summary
 * @property {number} version
 * @property {boolean} mine
 * @property {boolean} shared
 * @property {string} [link]
 */

/** A request that the server refused or, with status 0, never answered. */
export class Failure extends Error {
  /**
   * @param {number} status
   * @param {string} message
   * @param {Problem[]} [problems]
   */
  constructor(status, message, problems = [{ message }]) {
    super(message);
    this.status = status;
    this.problems = problems;
  }
}

/**
 * Returns the server's response if all went well, and otherwise throws a Failure.
 * @param {string} route A method and a path, such as "GET /api/items".
 * @param {object} [body] A Blob is sent as it is, and anything else as JSON.
 * @param {AbortSignal} [signal]
 */
export async function request(route, body, signal) {
  const [method, path] = route.split(" ");
  const raw = body instanceof Blob;
  const headers = { "Content-Type": raw ? "application/octet-stream" : "application/json" };
  const response = await fetch(path, { method, headers, signal, body: raw ? body : JSON.stringify(body) }).catch((error) => {
    throw signal?.aborted ? error : new Failure(0, "The server cannot be reached. Nothing on this page is lost: try again.");
  });
  if (response.ok) return response;
  if (response.status === 401) {
    throw new Failure(
      401,
      "Your sign-in has ended. Sign in again in another tab, then try again here: nothing on this page is lost.",
    );
  }
  const answer = await jsonOf(response);
  throw new Failure(response.status, answer?.message ?? `The server answered ${response.status}.`, answer?.problems);
}

/**
 * Makes a request, and returns the JSON that the server answers.
 * @template T
 * @param {string} route
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export async function api(route, body, signal) {
  return jsonOf(await request(route, body, signal));
}

/** @param {Response} response */
function jsonOf(response) {
  return response.headers.get("Content-Type")?.includes("json") ? response.json() : undefined;
}

/**
 * Returns the path of an item's page.
 * @param {Item} item
 */
export function itemPath(item) {
  return `/${item.kind}s/${item.id}`;
}
