/** The one way in which a page asks the server for something. Importing it asks for nothing. */

/**
 * @typedef {object} Options
 * @property {Record<string, string | number>} [query] Added to the address.
 * @property {FormData | URLSearchParams} [body] Makes the request a POST.
 * @property {AbortSignal} [signal] Aborting rejects with the signal's reason, which is no `RequestFailure`.
 */

/**
 * @typedef {"unreachable" | "signed out" | "gone" | "refused" | "server fault"} FailureKind
 */

/** A request that came to nothing. Its message is fit to show. */
export class RequestFailure extends Error {
  /**
   * @param {FailureKind} kind
   * @param {string} message
   */
  constructor(kind, message) {
    super(message);
    this.kind = kind;
    this.isOutage = kind === "unreachable" || kind === "server fault";
  }
}

/**
 * @param {string} address
 * @param {Options} [options]
 * @returns {Promise<Response>} A success, whose body has arrived whole.
 * @throws {RequestFailure} If there was no answer at all, `document` also gets the event "unreachable".
 */
export async function request(address, { query = {}, body, signal } = {}) {
  const url = new URL(address, location.href);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
  let response;
  try {
    // The server redirects a script's request only to have it sign in.
    response = await fetch(url, { method: body ? "POST" : "GET", body, signal, redirect: "manual" });
    await response.clone().blob();
  } catch {
    signal?.throwIfAborted();
    document.dispatchEvent(new Event("unreachable"));
    throw new RequestFailure("unreachable", "The server cannot be reached.");
  }
  if (response.ok) return response;
  throw await failureOf(response);
}

/**
 * @param {string} address
 * @param {Options} [options]
 * @returns {Promise<Document>} A page, to take parts from. Its scripts do not run.
 * @throws {RequestFailure}
 */
export async function requestPage(address, options) {
  const response = await request(address, options);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/**
 * @param {Response} response
 * @returns {Promise<RequestFailure>}
 */
async function failureOf(response) {
  const { status, headers, type } = response;
  if (type === "opaqueredirect") {
    return new RequestFailure("signed out", "You are signed out. Sign in again in another tab.");
  }
  // Views give their reasons as plain text.
  const reason = headers.get("Content-Type")?.startsWith("text/plain") ? await response.text() : "";
  if (status >= 500) return new RequestFailure("server fault", reason || "The server failed to answer.");
  if (reason) return new RequestFailure("refused", reason);
  if (status === 404) return new RequestFailure("gone", "This was deleted, or is no longer shared with you.");
  if (status === 429) return new RequestFailure("refused", `Too many requests. Try again in ${headers.get("Retry-After")} s.`);
  return new RequestFailure("refused", "The server refused this request, and nothing was changed.");
}
