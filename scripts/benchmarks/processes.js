// @ts-check
// What Linux says of a process and its descendants.

import { readdirSync, readFileSync } from "node:fs";

/** `USER_HZ`, which is 100 on every common architecture. */
const TICK_MS = 10;

/** @type {(field: string, pid: number) => number} */
const ownMiB = (field, pid) =>
  Number(new RegExp(`${field}:\\s*(\\d+)`).exec(read(`/proc/${pid}/status`))?.[1] ?? 0) / 1024;

/** @type {(field: string) => (pid: number) => number} */
const summedMiB = (field) => (pid) => family(pid).reduce((sum, { pid }) => sum + ownMiB(field, pid), 0);

export const peakMiB = summedMiB("VmHWM");
export const residentMiB = summedMiB("VmRSS");

/**
 * What each descendant that runs `program` has used so far.
 * @type {(root: number, program: string) => { pid: number, peakMiB: number, cpuMs: number }[]}
 */
export const usageOf = (root, program) =>
  family(root)
    .filter(({ pid }) => read(`/proc/${pid}/cmdline`).startsWith(`${program}\0`))
    .map(({ pid, ticks }) => ({
      pid,
      cpuMs: ticks * TICK_MS,
      peakMiB: ownMiB("VmHWM", pid),
    }));

/** @type {(pid: number) => number} */
export const cpuMs = (pid) => family(pid).reduce((sum, { ticks }) => sum + ticks * TICK_MS, 0);

/**
 * @param {number} root
 * @returns {{ pid: number, ticks: number }[]}
 */
function family(root) {
  const all = readdirSync("/proc")
    .map(Number)
    .filter(Number.isInteger)
    .map((pid) => {
      const fields = read(`/proc/${pid}/stat`)
        .replace(/^.*\) /s, "")
        .split(" ")
        .map(Number);
      return { pid, parent: fields[1], ticks: fields[11] + fields[12] };
    });
  const members = all.filter(({ pid }) => pid === root);
  for (const { pid } of members) members.push(...all.filter(({ parent }) => parent === pid));
  return members;
}

/**
 * Empty for a process that has just ended.
 * @param {string} path
 * @returns {string}
 */
function read(path) {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
