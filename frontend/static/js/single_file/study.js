/** A study's single file: the app's player, showing the condition that the reader picks. */

import { Player } from "../player.js";
import { replays, unpacked } from "./replays.js";

if (replays.length) {
  const player = new Player(document.getElementById("player"));
  const choice = document.getElementById("condition");

  const showChoice = async () => {
    const episode = await unpacked(replays[choice.selectedIndex]);
    player.offer([episode]);
    player.show(episode);
  };
  choice.addEventListener("change", showChoice);
  showChoice();
}
