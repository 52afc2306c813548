/** A run's arena, figures and learning curve, from plain data. Its markup is runs/overview.html. */

import { Chart } from "./chart.js";
import { embedded, setText } from "./dom.js";
import { compact, duration, number, percent, roughDuration } from "./format.js";
import { Player } from "./player.js";

export class Overview {
  player = new Player(document.getElementById("player"));
  #chart;
  #progress;
  #curve;
  #tallies;
  /** Of each stage of the curriculum, if there is one. */
  #stageTitles = embedded("stage-titles");

  /**
   * @param {{progress: object, curve: object, tallies: object, episode: object | null}} snapshot See experiments/payloads.py.
   * @param {(generation: number) => void} [onReplay] What a click on the curve does, if anything.
   */
  constructor({ progress, curve, tallies, episode }, onReplay) {
    this.#chart = new Chart(document.getElementById("chart"), this.#stageTitles, onReplay);
    document.getElementById("replay-hint").hidden = !onReplay;
    [this.#progress, this.#curve] = [progress, curve];
    this.showTallies(tallies);
    this.showProgress(progress);
    this.showCurve(curve);
    this.showEpisodes(episode ? [episode] : []);
  }

  /** @param {import("./episode.js").Episode[]} episodes */
  showEpisodes(episodes) {
    this.player.offer(episodes);
  }

  /** @param {import("./series.js").Curve} curve */
  showCurve(curve) {
    this.#curve = curve;
    this.#chart.show(curve);
    document.querySelector(".chart-footer").hidden = !curve.training.generation.length;
    this.#showScore();
    this.#showStage();
  }

  /** @param {import("./series.js").Tallies} tallies */
  showTallies(tallies) {
    this.#tallies = tallies;
    this.#chart.showTallies(tallies);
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
    this.#chart.showResults(progress.measures);
    this.#showScore();
    this.#showStage();
  }

  #showStage() {
    if (!this.#stageTitles.length) return;
    const stage = this.#curve.stages.generation.length;
    const easier = stage < this.#stageTitles.length - 1;
    const note = this.#progress.score === null ? "Training is on this easier task." : "Training never reached the full task.";
    showFigures({
      stage: `${this.#stageTitles[stage]}.`,
      "stage-note": easier ? `${note} The figures above are of the full one.` : `Reached in generation ${number(this.#curve.stages.generation.at(-1))}.`,
    });
  }

  /** Until there is a final team, the newest champion that was tested stands in. */
  #showScore() {
    const { score, capture_rate: captures, measures } = this.#progress;
    const { fresh } = this.#curve;
    showFigures({
      "score-title": score === null ? "Latest fresh score" : "Final score",
      score: number(score ?? fresh.score.at(-1)),
      fitness: number(measures.fitness ?? this.#tallies.fitness?.at(-1)),
      captures: percent(captures ?? fresh.capture_rate.at(-1)),
    });
  }
}

/** @param {Record<string, string>} texts */
function showFigures(texts) {
  for (const [name, text] of Object.entries(texts)) {
    for (const figure of document.querySelectorAll(`[data-figure="${name}"]`)) setText(figure, text);
  }
}
