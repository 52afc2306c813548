/** Keeps a page up to date over its websocket, and says so when it cannot. Its markup is parts/connection.html. */

import { connect } from "./socket.js";

/**
 * @param {string} path
 * @param {(message: {type: string, data: any}) => void} onMessage
 */
export function follow(path, onMessage) {
  const lost = document.getElementById("connection-lost");
  const refused = document.getElementById("connection-refused");
  connect(path, {
    onMessage,
    onStatus(status) {
      lost.hidden = status !== "lost";
      if (status === "refused") document.querySelector("main").replaceChildren(refused.content);
    },
  });
}
