// Mods and files of a chosen size.

import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { modder, run, sandbox } from "../support/index.js";

export const MIB = 1 << 20;
export const WINDOW = "trial";
export const BUTTON = "buttonType = { name = go size = { x = 40 y = 20 } }";

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
export const joined = (count, make) => times(count, make).join("");
export const a = (count) => "a".repeat(count);
export const clicking = (effect) => `effects = { go_click = { ${effect} } }`;

/** A sandbox whose mod holds only these files. With `config`, its programs have that configuration. */
export async function modOf(t, files = {}, config = undefined) {
  const box = await sandbox(t, { mod: null });
  for (const [path, bytes] of Object.entries({ "descriptor.mod": 'name="Trial"\n', ...files }))
    modder.write(box.mod, path, bytes);
  if (config) configure(box, config);
  return box;
}

export const configure = (box, config) => modder.write(box.home, "config.json", JSON.stringify(config));

/** `start`, and then zeros that take no room on the disk. */
export function writeSparse(root, path, size, start = "") {
  modder.write(root, path, start);
  truncateSync(join(root, path), size);
}

/** `others` are further roots of its file, such as the entries of lists. */
export function addWindow(box, elements, script = "", others = "") {
  const window = `containerWindowType = { name = ${WINDOW} size = { x = 90 y = 90 } ${elements} }`;
  const driver = `context_type = player_context window_name = ${WINDOW} ${script}`;
  modder.write(box.mod, "interface/trial.gui", `guiTypes = { ${window} ${others} }\n`);
  modder.write(box.mod, "common/scripted_guis/trial.txt", `scripted_gui = { trial = { ${driver} } }\n`);
}

/** Of 24 bits. Without `colorAt`, only the header and the first row. */
export function bitmap(width, height, colorAt = undefined) {
  const stride = (3 * width + 3) & ~3;
  const bytes = Buffer.alloc(54 + stride * (colorAt ? height : 1));
  bytes.write("BM");
  [54, 40, width, height, (24 << 16) | 1].forEach((field, index) =>
    bytes.writeUInt32LE(field, 10 + 4 * index),
  );
  for (let y = 0; colorAt && y < height; y++)
    for (let x = 0; x < width; x++) bytes.writeUIntLE(colorAt(x, y), 54 + y * stride + 3 * x, 3);
  return bytes;
}

export const SLOW_PATTERN = "a[ab]{2000}(aa|bb)[ab]{20}[^ab]";

/** Letters in no order, which make a search for `SLOW_PATTERN` keep many ways open. */
export function coinTosses(length) {
  let state = 1;
  return Buffer.alloc(length).map(() => 97 + ((state = (Math.imul(state, 1664525) + 1013904223) | 0) >>> 31));
}

/** What `sandtable check` finds, each as `path:line message`. */
export async function findings(box) {
  const { code, stdout, stderr } = await run(box, [
    "check",
    box.mod,
    "--format",
    "json",
    "--fail-on",
    "never",
  ]);
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout).findings.map(
    ({ location, message }) => `${location.path}:${location.start.line} ${message}`,
  );
}

export const countOf = (lines, pattern) => lines.filter((line) => pattern.test(line)).length;

/** The cause of a call that a mod's tool has to refuse. */
export async function refusal(agent, tool, args) {
  const reply = await agent.attempt(tool, args);
  assert.ok(reply.blockers?.length > 0, `${tool} was not refused: ${reply.summary}`);
  return reply.blockers[0].message;
}

export const creating = (path, text = "#\n") => ({ edits: [{ op: "create", path, text, overwrite: true }] });
