/** Saving what the arenas show, side by side, as a picture or a video. */

const CLIP_FRAMES_PER_SECOND = 30;
const CLIP_BITS_PER_SECOND = 4e6;
// The first that the browser can write. Slides and journals take H.264 most readily.
const CLIP_TYPES = ["video/mp4;codecs=avc1", "video/webm", "video/mp4"];

/**
 * @param {HTMLCanvasElement[]} canvases
 * @param {string} name Without an extension.
 */
export function saveStill(canvases, name) {
  paste(canvases, sheetFor(canvases)).toBlob((blob) => save(blob, `${name}.png`));
}

/**
 * Play on from where the clock stands, and save the video once it pauses or ends.
 * @param {HTMLCanvasElement[]} canvases
 * @param {import("./clock.js").Clock} clock
 * @param {string} name Without an extension.
 * @returns {Promise<void>}
 */
export async function saveClip(canvases, clock, name) {
  const sheet = sheetFor(canvases);
  const mimeType = CLIP_TYPES.find((type) => MediaRecorder.isTypeSupported(type));
  const stream = sheet.captureStream(CLIP_FRAMES_PER_SECOND);
  const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: CLIP_BITS_PER_SECOND });
  const recording = () => (clock.playing ? paste(canvases, sheet) : recorder.stop());
  const recorded = new Promise((resolve) => recorder.addEventListener("dataavailable", resolve));

  clock.addEventListener("tick", recording);
  recorder.start();
  clock.play();
  const { data } = await recorded;
  clock.removeEventListener("tick", recording);
  for (const track of stream.getTracks()) track.stop();
  if (data.size) save(data, `${name}.${mimeType.match(/\/(\w+)/)[1]}`);
}

/**
 * @param {HTMLCanvasElement[]} canvases Squares of one size.
 * @returns {HTMLCanvasElement} With a square for each, of an even side as video codecs need.
 */
function sheetFor(canvases) {
  const side = 2 * Math.floor(canvases[0].height / 2);
  return Object.assign(document.createElement("canvas"), { width: side * canvases.length, height: side });
}

/**
 * @param {HTMLCanvasElement[]} canvases
 * @param {HTMLCanvasElement} sheet
 * @returns {HTMLCanvasElement}
 */
function paste(canvases, sheet) {
  for (const [place, canvas] of canvases.entries()) {
    sheet.getContext("2d").drawImage(canvas, place * sheet.height, 0, sheet.height, sheet.height);
  }
  return sheet;
}

/**
 * @param {Blob} blob
 * @param {string} download The file's name.
 */
function save(blob, download) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
