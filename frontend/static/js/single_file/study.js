/** A study's single file: the app's player, showing the condition that the reader picks. */

import { Player } from "../player.js";
import { replays, unpacked } from "./replays.js";

if (replays.length) {
  const root = document.getElementById("player");
  const player = new Player(root);
  const choice = document.getElementById("condition");
  const chosen = async () => [await unpacked(replays[choice.selectedIndex])];

  player.offer(await chosen());
  choice.addEventListener("change", async () => {
    player.offer(await chosen());
    root.querySelector('[data-player="next"]').click();
  });
}
