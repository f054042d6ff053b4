// @ts-check
// Runs one part of `scripts/bench`, which has checked the arguments.

import { galleryWork, MAP_WORK, measureCalls, STATE_WORK, treeWork } from "./calls.js";
import { measureCrowd } from "./crowd.js";
import { measureLayout } from "./layout.js";
import { measureLimits } from "./limits.js";
import { measureRuntime } from "./runtime.js";
import { measureOnGame, measureTenfold } from "./scale.js";
import { measureSoak } from "./soak.js";
import { subjectOf } from "./subject.js";
import { measureWiki } from "./wiki.js";
import { measureMapWindow, measureWindow } from "./window.js";

const [part, mod, name, count, peer, wikiPeer] = process.argv.slice(2);
const runs = Number(count);
const whole = { mod, treeId: "world", relativePath: "" };
const tree = () => subjectOf(mod, name);

/** @type {Record<string, () => Promise<unknown>>} */
const PARTS = {
  calls: () => measureCalls(tree(), treeWork(tree()), runs, peer),
  layout: () => measureLayout(tree(), runs, peer),
  game: () => measureOnGame(tree(), runs),
  window: () => measureWindow(tree(), runs),
  gui: () => measureCalls(whole, galleryWork(name), runs, peer),
  map: () => measureCalls(whole, MAP_WORK, runs, peer),
  state: () => measureCalls(whole, STATE_WORK, runs, peer),
  "map-window": () => measureMapWindow(whole, runs),
  wiki: () => measureWiki(runs, wikiPeer),
  runtime: () => measureRuntime(runs),
  tenfold: () => measureTenfold(runs),
  soak: measureSoak,
  crowd: measureCrowd,
  limits: () => measureLimits(new RegExp(process.env.SANDTABLE_LIMITS ?? "", "i")),
};

try {
  await PARTS[part]();
} catch (error) {
  console.error(`scripts/bench: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
