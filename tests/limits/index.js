// The rows of docs/limits.md, as trials of the built program. The quick ones are tests, and
// `scripts/bench --only limits` runs all of them under a cap on memory and time.

import * as apps from "./apps.js";
import * as callArguments from "./arguments.js";
import * as files from "./files.js";
import * as guis from "./guis.js";
import * as ingestion from "./ingestion.js";
import * as map from "./map.js";
import * as pictures from "./pictures.js";
import * as proposals from "./proposals.js";
import * as wikis from "./wikis.js";
import * as writes from "./writes.js";

export const AREAS = {
  arguments: callArguments,
  proposals,
  files,
  pictures,
  guis,
  map,
  writes,
  wikis,
  ingestion,
  apps,
};
