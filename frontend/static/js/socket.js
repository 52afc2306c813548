/** A websocket of JSON messages that reconnects by itself. */

const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 5000;
// The server's own close codes mean that trying again cannot help: the experiment is gone, or not ours to see.
const FIRST_FINAL_CODE = 4400;
const LAST_FINAL_CODE = 4404;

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
  let delay = FIRST_DELAY_MS;

  function open() {
    socket = new WebSocket(url);
    socket.onopen = () => onStatus("open");
    socket.onmessage = ({ data }) => {
      delay = FIRST_DELAY_MS;
      onMessage(JSON.parse(data));
    };
    socket.onclose = ({ code }) => {
      if (code >= FIRST_FINAL_CODE && code <= LAST_FINAL_CODE) return onStatus("refused");
      onStatus("lost");
      // The jitter keeps a restarted server's viewers from all returning at once.
      timer = setTimeout(open, delay * (0.5 + Math.random()));
      delay = Math.min(2 * delay, LONGEST_DELAY_MS);
    };
  }

  function close() {
    clearTimeout(timer);
    socket.onclose = null;
    socket.close();
  }

  open();
  return {
    send: (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message)),
    close,
  };
}
