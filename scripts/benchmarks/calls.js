// @ts-check
// An agent's calls over stdio. "Cold" runs from the launch to the answer; "warm" is the same call again.

import { peerAgent, stdioAgent } from "../../tests/support/index.js";
import { median, ms, repeat, row } from "./figures.js";
import { peakMiB } from "./processes.js";
import { inSandbox } from "./subject.js";

/** @import { Box, Subject } from "./subject.js" */
/** @typedef {{ cold: number, warm: number, memory: number }} Figures */

const WARM_CALLS = 9;
const PATIENT = { timeout: 20 * 60_000 };
const WORK = [
  { title: "Inspect", tool: "hoi4_focus_inspect", peerTool: "hoi4.focus_inspect", warmCalls: WARM_CALLS },
  { title: "Picture", tool: "hoi4_focus_render", peerTool: "hoi4.focus_raster", warmCalls: 0 },
];

/**
 * @param {Subject} subject
 * @param {number} runs
 * @param {string} peer A command, or empty.
 * @returns {Promise<void>}
 */
export async function measureCalls(subject, runs, peer) {
  for (const { title, tool, peerTool, warmCalls } of WORK) {
    const ours = await repeat(runs, () => measure(subject, stdioAgent, tool, warmCalls));
    const theirs = peer ? await measure(subject, (box) => peerAgent(box, peer), peerTool, warmCalls) : null;
    /** @type {(label: string, key: keyof Figures, format: (value: number) => string) => void} */
    const report = (label, key, format) => {
      const own = median(ours.map((figures) => figures[key]));
      const remark = theirs
        ? `peer ${format(theirs[key])}, ${(theirs[key] / own).toFixed(1)} times as much`
        : "";
      row(`${title}, ${label}`, format(own), remark);
    };
    report("cold", "cold", ms);
    if (warmCalls > 0) report("warm", "warm", ms);
    report("peak memory", "memory", (value) => `${value.toFixed(0)} MiB`);
  }
}

/**
 * @param {Subject} subject
 * @param {(box: Box) => ReturnType<typeof stdioAgent>} launch
 * @param {string} tool
 * @param {number} warmCalls
 * @returns {Promise<Figures>}
 */
function measure(subject, launch, tool, warmCalls) {
  const { treeId, relativePath } = subject;
  return inSandbox(subject, async (box) => {
    const launchedAt = performance.now();
    const agent = await launch(box);
    /** @type {(since: number) => Promise<number>} */
    const answered = async (since) => {
      await agent.call(tool, { treeId, relativePath }, PATIENT);
      return performance.now() - since;
    };
    const cold = await answered(launchedAt);
    const warm = median(await repeat(warmCalls, () => answered(performance.now())));
    return { cold, warm, memory: peakMiB(agent.transport.pid) };
  });
}
