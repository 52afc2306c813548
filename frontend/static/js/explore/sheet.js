/** The picture in a still or a clip: the arenas side by side, each under a caption that names its team. */

/**
 * @typedef {object} Subject
 * @property {HTMLCanvasElement} canvas A square, of the same size as the others.
 * @property {string} title
 * @property {string} result
 */

/** @typedef {{text: string, font: string, colour: string}} Line */

const TEXT_SHARE = 1 / 30; // of an arena's side
const SMALLEST_TEXT_PX = 11;
const LEADING = 1.35;

export class Sheet {
  canvas = document.createElement("canvas");
  #context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
  #arenas;
  #side;

  /** @param {Subject[]} subjects */
  constructor(subjects) {
    this.#arenas = subjects.map(({ canvas }) => canvas);
    const side = even(this.#arenas[0].height);
    this.#side = side;
    const size = Math.max(side * TEXT_SHARE, SMALLEST_TEXT_PX);
    const margin = size / 2;
    const style = getComputedStyle(this.#arenas[0]);
    const [text, muted, surface] = ["--text", "--muted", "--surface"].map((name) => style.getPropertyValue(name));
    const width = side - 2 * margin;
    const captions = subjects.map(({ title, result }) => [
      ...this.#wrapped({ text: title, font: `600 ${size}px ${style.fontFamily}`, colour: text }, width),
      ...this.#wrapped({ text: result, font: `${0.85 * size}px ${style.fontFamily}`, colour: muted }, width),
    ]);

    const lines = Math.max(...captions.map(({ length }) => length));
    this.canvas.width = side * subjects.length;
    this.canvas.height = side + even(lines * LEADING * size + 2 * margin);
    const context = this.#context;
    context.fillStyle = surface;
    context.fillRect(0, 0, this.canvas.width, this.canvas.height);
    for (const [place, caption] of captions.entries()) {
      for (const [row, line] of caption.entries()) {
        Object.assign(context, { font: line.font, fillStyle: line.colour, textBaseline: "top" });
        context.fillText(line.text, place * side + margin, margin + row * LEADING * size, width);
      }
    }
    this.update();
  }

  /** Copy what the arenas show now. */
  update() {
    const side = this.#side;
    for (const [place, arena] of this.#arenas.entries()) {
      this.#context.drawImage(arena, place * side, this.canvas.height - side, side, side);
    }
  }

  /**
   * @param {Line} whole
   * @param {number} width
   * @returns {Line[]}
   */
  #wrapped(whole, width) {
    this.#context.font = whole.font;
    const [first, ...words] = whole.text.split(" ");
    const rows = [first];
    for (const word of words) {
      const longer = `${rows.at(-1)} ${word}`;
      if (this.#context.measureText(longer).width <= width) rows[rows.length - 1] = longer;
      else rows.push(word);
    }
    return rows.map((text) => ({ ...whole, text }));
  }
}

/**
 * @param {number} length
 * @returns {number} Video codecs need even sides.
 */
function even(length) {
  return 2 * Math.floor(length / 2);
}
