// The quotas of a mod's journals and artifacts.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { modder, stdioAgent } from "../support/index.js";
import { addWindow, bitmap, BUTTON, creating, MIB, modOf, refusal, times, WINDOW } from "./inputs.js";

const autonomous = (box) => stdioAgent(box, ["--policy", "autonomous"]);

function storedMiB(box) {
  const paths = readdirSync(box.home, { recursive: true }).map((path) => join(box.home, String(path)));
  return paths.reduce((sum, path) => sum + statSync(path).size, 0) / MIB;
}

/** Writes one change more than `journals`, and sees that only the oldest went. */
async function overfillHistory(t, journals, config) {
  const agent = await autonomous(await modOf(t, {}, config));
  const ids = [];
  for (let index = 0; index <= journals; index++)
    ids.push((await agent.call("hoi4_source_edit", creating("events/a.txt", `#${index}\n`))).transactionId);
  const status = (transactionId) => agent.attempt("hoi4_transaction_status", { transactionId });
  assert.deepEqual(
    [(await status(ids[0])).code, (await status(ids[1])).status],
    ["TRANSACTION_NOT_FOUND", "ok"],
  );
}

async function overfillArtifacts(t, entries, config) {
  const box = await modOf(t, {}, config);
  addWindow(box, `instantTextBoxType = { name = out text = "[?n]" maxWidth = 80 } ${BUTTON}`);
  const agent = await stdioAgent(box);
  const draw = (n) =>
    agent.call("hoi4_gui_render", { windowName: WINDOW, scenario: { variables: { n } }, inline: false });
  const count = async () => (await agent.call("hoi4_artifact_list", { limit: 1 })).data.count;
  for (let index = 0; index < entries; index++) await draw(index);
  assert.equal(await count(), entries);
  await draw(entries);
  assert.equal(await count(), entries - Math.floor((entries - 1) / 10));
}

/** A map whose pictures do not compress. */
function noisyMap(t, config) {
  const noise = randomBytes(2048 * 2048);
  return modOf(
    t,
    { "map/provinces.bmp": bitmap(2048, 2048, (x, y) => 0x010305 * (noise[y * 2048 + x] & 31) + 1) },
    config,
  );
}

export const quick = {
  "journals, under a lower quota": (t) => overfillHistory(t, 4, { transactionMaxJournals: 4 }),
  "artifacts, under a lower quota": (t) => overfillArtifacts(t, 11, { artifactMaxEntries: 11 }),

  async "waiting plans stay, and the new one is refused"(t) {
    const box = await modOf(t, {}, { transactionMaxJournals: 2 });
    addWindow(box, BUTTON);
    const agent = await stdioAgent(box, ["--policy", "transactions"]);
    const move = (x) => ({ windowName: WINDOW, edits: [{ op: "move", element: "go", x }] });
    const { transactionId, planHash } = await agent.call("hoi4_gui_plan_changes", move(1));
    await agent.call("hoi4_gui_plan_changes", move(2));
    assert.match(
      await refusal(agent, "hoi4_gui_plan_changes", move(3)),
      /quota of 2 journals.*Raise transactionMaxJournals/,
    );
    await agent.call("hoi4_transaction_apply", { transactionId, expectedPlanHash: planHash });
  },

  async "one artifact, under a lower quota"(t) {
    const box = await modOf(t, {}, { artifactMaxSingleBytes: 100 });
    addWindow(box, BUTTON);
    const drawing = { windowName: WINDOW, inline: false };
    assert.match(
      await refusal(await stdioAgent(box), "hoi4_gui_render", drawing),
      /artifactMaxSingleBytes is 100. Ask for less/,
    );
  },
};

export const heavy = {
  async "10,000 files in a change"(t) {
    const box = await modOf(t);
    const agent = await autonomous(box);
    const files = (count) => ({ edits: times(count, (index) => creating(`events/${index}.txt`).edits[0]) });
    assert.match(await refusal(agent, "hoi4_source_edit", files(10_001)), /10000/);
    assert.deepEqual(readdirSync(box.mod), ["descriptor.mod"]);
    await agent.call("hoi4_source_edit", files(10_000));
    assert.equal(readdirSync(join(box.mod, "events")).length, 10_000);
  },

  "128 journals": (t) => overfillHistory(t, 128),
  "5,000 artifacts": (t) => overfillArtifacts(t, 5000),

  async "512 MiB of journals"(t) {
    const box = await modOf(t);
    const paths = times(9, (index) => `notes/${index}.txt`);
    for (const path of paths)
      modder.write(
        box.mod,
        path,
        `#0#\n${randomBytes(24 * MIB)
          .toString("base64")
          .replace(/.{1024}/g, "$&\n")}`,
      );
    const agent = await autonomous(box);
    const replacing = (paths) => ({
      edits: paths.map((path) => ({ op: "replace", path, find: "#0#", replace: "#1#" })),
    });
    assert.match(
      await refusal(agent, "hoi4_source_edit", replacing(paths)),
      /transactionMaxJournalBytes is 536870912. Split/,
    );
    for (const path of paths) {
      assert.equal(readFileSync(join(box.mod, path), "latin1").slice(0, 3), "#0#");
      await agent.call("hoi4_source_edit", replacing([path]));
      assert.ok(storedMiB(box) < 520, `${storedMiB(box)} MiB are stored`);
    }
  },

  async "512 MiB of artifacts, read 1 MiB at a time"(t) {
    const box = await noisyMap(t);
    const agent = await stdioAgent(box);
    let [written, latest] = [0, undefined];
    for (let index = 0; written < 540 * MIB; index++) {
      const { content } = await agent.raw("hoi4_map_render", {
        layer: "province",
        scale: 2 + index / 100,
        inline: false,
      });
      latest = content.find(({ type }) => type === "resource_link");
      written += latest.size;
      assert.ok(storedMiB(box) < 520, `${storedMiB(box)} MiB are stored`);
    }
    const { contents } = await agent.client.readResource({ uri: latest.uri });
    assert.equal(Buffer.from(contents[0].blob, "base64").length, MIB);
  },
};
