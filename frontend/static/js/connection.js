/** Keeps a page up to date over its websocket, and says so when it cannot. */

import { reportSocket } from "./contact.js";
import { connect } from "./socket.js";

/**
 * @param {string} path
 * @param {(message: {type: string, data: any}) => void} onMessage
 */
export function follow(path, onMessage) {
  connect(path, { onMessage, onStatus: (status) => reportSocket(status === "lost") });
}
