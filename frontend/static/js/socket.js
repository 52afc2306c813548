/** A websocket of JSON messages that reconnects by itself. */

import { accessHasEnded } from "./contact.js";

const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 5000;
const ACCESS_ENDED = 4403;

/**
 * @param {string} path
 * @param {object} handlers
 * @param {(message: any) => void} handlers.onMessage
 * @param {(status: "open" | "lost" | "refused") => void} [handlers.onStatus]
 * @returns {{send: (message: any) => void, close: () => void}} A message is dropped unless the socket is open.
 */
export function connect(path, { onMessage, onStatus = () => {} }) {
  const url = new URL(path, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  let socket;
  let timer;
  let closed = false;
  let delay = FIRST_DELAY_MS;

  function open() {
    socket = new WebSocket(url);
    socket.onopen = () => onStatus("open");
    socket.onmessage = ({ data }) => {
      delay = FIRST_DELAY_MS;
      onMessage(JSON.parse(data));
    };
    socket.onclose = async ({ code }) => {
      if (code !== ACCESS_ENDED) onStatus("lost");
      // Browsers don't say why a handshake failed, and a new password ends only the socket's session, not ours.
      if (await accessHasEnded()) return onStatus("refused");
      if (closed) return;
      // The jitter keeps a restarted server's viewers from all returning at once.
      timer = setTimeout(open, delay * (0.5 + Math.random()));
      delay = Math.min(2 * delay, LONGEST_DELAY_MS);
    };
  }

  function close() {
    closed = true;
    clearTimeout(timer);
    socket.onclose = null;
    socket.close();
  }

  open();
  document.addEventListener("access-ended", close);
  return {
    send: (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message)),
    close,
  };
}
