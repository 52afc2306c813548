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
  let closed = false;
  let delay = FIRST_DELAY_MS;

  function open() {
    socket = new WebSocket(url);
    let opened = false;
    socket.onopen = () => {
      opened = true;
      onStatus("open");
    };
    socket.onmessage = ({ data }) => {
      delay = FIRST_DELAY_MS;
      onMessage(JSON.parse(data));
    };
    socket.onclose = async ({ code }) => {
      if (code >= FIRST_FINAL_CODE && code <= LAST_FINAL_CODE) return onStatus("refused");
      onStatus("lost");
      if (!opened && (await pageIsRefused())) return onStatus("refused");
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
  return {
    send: (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message)),
    close,
  };
}

/** @returns {Promise<boolean>} Browsers don't say why a handshake failed, but the page's own address does. */
async function pageIsRefused() {
  const options = { method: "HEAD", redirect: "manual", cache: "no-store", signal: AbortSignal.timeout(LONGEST_DELAY_MS) };
  const response = await fetch(location.href, options).catch(() => null);
  return response?.status === 404 || response?.type === "opaqueredirect";
}
