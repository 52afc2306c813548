/** Saving what the arenas show, side by side, as a picture or a video. */

import { Sheet } from "./sheet.js";

const CLIP_FRAMES_PER_SECOND = 30;
const CLIP_BITS_PER_SECOND = 4e6;
// The first that the browser can write. Slides and journals take H.264 most readily.
const CLIP_TYPES = ["video/mp4;codecs=avc1", "video/webm", "video/mp4"];

/**
 * @param {import("./sheet.js").Subject[]} subjects
 * @param {string} name Without an extension.
 */
export function saveStill(subjects, name) {
  new Sheet(subjects).canvas.toBlob((blob) => save(blob, `${name}.png`));
}

/**
 * Play on from where the clock stands, and save the video once it pauses or ends.
 * @param {import("./sheet.js").Subject[]} subjects
 * @param {import("./clock.js").Clock} clock
 * @param {string} name Without an extension.
 * @returns {Promise<void>}
 */
export async function saveClip(subjects, clock, name) {
  const sheet = new Sheet(subjects);
  const mimeType = CLIP_TYPES.find((type) => MediaRecorder.isTypeSupported(type));
  const stream = sheet.canvas.captureStream(CLIP_FRAMES_PER_SECOND);
  const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: CLIP_BITS_PER_SECOND });
  const recording = () => (clock.playing ? sheet.update() : recorder.stop());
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
 * @param {Blob} blob
 * @param {string} download The file's name.
 */
function save(blob, download) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
