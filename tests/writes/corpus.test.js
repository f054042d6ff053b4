// Real mods, which cannot be kept in the repository. SANDTABLE_CORPUS names a folder of them.

import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { changedFiles, httpAgent, pageSocket, readTree, sandbox, serve } from "../support/index.js";

const FOCUSES = "common/national_focus";
const corpus = process.env.SANDTABLE_CORPUS;

/** Of the things in the mod's trees, the one whose name its scripts hold most often. */
async function mostUsedFocus(page, files) {
  const uses = new Map();
  for (const [path, bytes] of files) {
    const words = path.endsWith(".txt")
      ? bytes
          .toString()
          .replace(/#.*/g, "")
          .match(/[\w.-]+/g)
      : null;
    for (const word of words ?? []) uses.set(word, (uses.get(word) ?? 0) + 1);
  }
  const ids = [];
  for (const view of (await page.about("views")).filter(({ path }) => path.includes(FOCUSES))) {
    const { things } = await page.about("scene", { view: view.id, options: { reveal: [] } });
    ids.push(...things.filter(({ draggable }) => draggable).map(({ id }) => id));
  }
  return ids.reduce((best, id) => ((uses.get(id) ?? 0) > (uses.get(best) ?? 0) ? id : best));
}

async function renameAndUndo(t, mod) {
  const box = await sandbox(t, { mod });
  const before = readTree(box.mod);
  const server = await serve(box, [box.mod, "--policy", "autonomous"]);
  const [agent, page] = [await httpAgent(box, server.mcpUrl), await pageSocket(box, server.uiUrl)];
  const id = await mostUsedFocus(page, before);
  const to = "renamed_by_this_test";
  await agent.call("hoi4_focus_rewrite", { edits: [{ op: "rename", id, to }] });

  const after = readTree(box.mod);
  const changed = changedFiles(before, after);
  assert.ok(changed.some((path) => path.startsWith(FOCUSES)));
  for (const path of changed) {
    const [old, renamed] = [before, after].map((files) => files.get(path).toString("latin1"));
    assert.ok(
      renamed.replaceAll(to, Buffer.from(id).toString("latin1")) === old,
      `${path} changed in more than the name`,
    );
  }
  t.diagnostic(`${id} was renamed in ${changed.length} files`);

  await page.about("undo", { entry: (await page.about("history")).entries[0].id });
  assert.deepEqual(changedFiles(before, readTree(box.mod)), []);
}

test(
  "the most used focus of each real mod is renamed and undone",
  { skip: !corpus && "SANDTABLE_CORPUS is not set" },
  async (t) => {
    const mods = readdirSync(corpus).filter((name) => existsSync(join(corpus, name, FOCUSES)));
    assert.notEqual(mods.length, 0, `${corpus} holds no mod with focuses`);
    for (const name of mods) await t.test(name, (t) => renameAndUndo(t, join(corpus, name)));
  },
);
