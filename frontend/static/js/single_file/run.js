/** A run's single file: the app's overview, with no socket behind it. */

import { embedded } from "../dom.js";
import { Overview } from "../overview.js";
import { replays, unpacked } from "./replays.js";

const overview = new Overview(embedded("snapshot"));
overview.showEpisodes(await Promise.all(replays.map(unpacked)));
