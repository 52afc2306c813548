/** A run's arena, figures and learning curve, from plain data. Its markup is runs/overview.html. */

import { Chart } from "./chart.js";
import { setText } from "./dom.js";
import { compact, duration, number, percent, roughDuration } from "./format.js";
import { Player } from "./player.js";

export class Overview {
  player = new Player(document.getElementById("player"));
  #chart;
  #progress;
  #curve;

  /**
   * @param {{progress: object, curve: object, episode: object | null}} snapshot See experiments/payloads.py.
   * @param {(generation: number) => void} [onReplay] What a click on the curve does, if anything.
   */
  constructor({ progress, curve, episode }, onReplay) {
    this.#chart = new Chart(document.getElementById("chart"), onReplay);
    document.getElementById("replay-hint").hidden = !onReplay;
    [this.#progress, this.#curve] = [progress, curve];
    this.showProgress(progress);
    this.showCurve(curve);
    this.showEpisodes(episode ? [episode] : []);
  }

  /** @param {import("./episode.js").Episode[]} episodes */
  showEpisodes(episodes) {
    this.player.offer(episodes);
  }

  /** @param {import("./chart.js").Curve} curve */
  showCurve(curve) {
    this.#curve = curve;
    this.#chart.show(curve);
    document.querySelector(".chart-footer").hidden = !curve.training.generation.length;
    this.#showScore();
  }

  /** @param {Record<string, any>} progress */
  showProgress(progress) {
    this.#progress = progress;
    const { state, generation, generations, episodes, robot_steps: steps, seconds, error } = progress;
    // The first punctuated generation alone says little about the many cheap ones that follow it.
    const paceKnown = generation > 1 && this.#curve.punctuated.generation.length !== 1;
    const left = state === "running" && paceKnown ? seconds * (generations / generation - 1) : 0;
    showFigures({
      generation: number(generation),
      generations: `of ${number(generations)}`,
      work: `${compact(episodes)} episodes · ${compact(steps)} robot-steps`,
      time: `${duration(seconds)} of evolution${left >= 1 ? ` · about ${roughDuration(left)} left` : ""}`,
    });
    Object.assign(document.getElementById("progress"), { max: generations, value: generation });
    const failure = document.getElementById("failure");
    failure.hidden = !error;
    setText(failure, error && `This run failed, and its generations so far are kept. ${error}`);
    this.#showScore();
  }

  /** Until there is a final team, the newest champion that was tested stands in. */
  #showScore() {
    const { score, capture_rate: captures } = this.#progress;
    const { fresh } = this.#curve;
    showFigures({
      "score-title": score === null ? "Latest fresh score" : "Final score",
      score: number(score ?? fresh.score.at(-1)),
      captures: percent(captures ?? fresh.capture_rate.at(-1)),
    });
  }
}

/** @param {Record<string, string>} texts */
function showFigures(texts) {
  for (const [name, text] of Object.entries(texts)) setText(document.querySelector(`[data-figure="${name}"]`), text);
}
