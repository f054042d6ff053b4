// A rename that spans 200 files, and what ends it halfway.

import assert from "node:assert/strict";
import { rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { setImmediate as yieldNow } from "node:timers/promises";
import {
  changedFiles,
  eventually,
  httpAgent,
  pageSocket,
  readTree,
  sandbox,
  serve,
  stdioAgent,
  valdora,
} from "../support/index.js";

const EVENT_FILES = Array.from(
  { length: 200 },
  (_, index) => `events/user_${String(index).padStart(3, "0")}.txt`,
);
const NAMES = [valdora.FOCUS, "VAL_valdora_endures"];
const AUTONOMOUS = ["--policy", "autonomous"];
const KILLS = Number(process.env.SANDTABLE_KILLS ?? 24);

const rename = (id, to) => ({ treeId: valdora.TREE, edits: [{ op: "rename", id, to }] });

/** A mod in which 200 files use the focus, and its exact bytes under each of the two names. */
async function widelyUsedFocus(t) {
  const box = await sandbox(t);
  EVENT_FILES.forEach((path, index) => {
    const event = `country_event = { id = user.${index} trigger = { has_completed_focus = ${NAMES[0]} } }`;
    writeFileSync(join(box.mod, path), `add_namespace = user\n${event}\n`);
  });
  const old = readTree(box.mod);
  const renamed = (bytes) => Buffer.from(bytes.toString("latin1").replaceAll(...NAMES), "latin1");
  const states = [old, new Map([...old].map(([path, bytes]) => [path, renamed(bytes)]))];
  /** 0 if the mod is wholly old, 1 if wholly new, and -1 if it is neither. */
  const state = () => {
    const tree = readTree(box.mod);
    return states.findIndex((expected) => changedFiles(expected, tree).length === 0);
  };
  return { box, state };
}

/** Polls as fast as it can, since a replacement takes microseconds. Gives up when the call has ended. */
async function untilReplaced(path, call) {
  const { size } = statSync(path);
  let ended = false;
  call.catch(() => {}).finally(() => (ended = true));
  while (!ended && statSync(path).size === size) await yieldNow();
}

test("killed at any point of the rename, a restart leaves the mod wholly old or wholly new", async (t) => {
  const { box, state } = await widelyUsedFocus(t);
  let [current, torn] = [0, 0];
  for (let round = 0; round <= KILLS; round++) {
    const agent = await stdioAgent(box, AUTONOMOUS);
    await agent.call("hoi4_project_status");
    current = state();
    assert.notEqual(current, -1, `after kill ${round}`);

    const call = agent.call("hoi4_focus_rewrite", rename(NAMES[current], NAMES[1 - current]));
    if (round === KILLS) {
      await call;
      break;
    }
    // Every fourth kill comes at a time, and so before the first replacement. The others come at a file.
    const file = EVENT_FILES[Math.round((round / (KILLS - 1)) * (EVENT_FILES.length - 1))];
    if (round % 4 === 0) await new Promise((later) => setTimeout(later, round * 25));
    else await untilReplaced(join(box.mod, file), call);
    process.kill(agent.transport.pid, "SIGKILL");
    await call.catch(() => {});
    await agent.close();
    if (state() === -1) torn++;
  }
  assert.equal(state(), 1 - current);
  t.diagnostic(`${torn} of ${KILLS} kills left work for the recovery`);
  assert.ok(torn > 0, "no kill landed inside a write");
});

test("a program that is still running takes back the write of one that was killed", async (t) => {
  const { box, state } = await widelyUsedFocus(t);
  const page = await pageSocket(box, (await serve(box, [box.mod])).uiUrl);
  // A kill can come too late, and then the name has changed.
  for (let name = 0, tries = 0; ; name = 1 - name) {
    assert.ok(tries++ < 10, "no kill landed inside a write");
    const agent = await stdioAgent(box, AUTONOMOUS);
    const call = agent.call("hoi4_focus_rewrite", rename(NAMES[name], NAMES[1 - name]));
    await untilReplaced(join(box.mod, EVENT_FILES[0]), call);
    process.kill(agent.transport.pid, "SIGKILL");
    await call.catch(() => {});
    await eventually("a whole mod", () => state() !== -1);
    if (state() === name) break;
  }
  await eventually("the feed to tell", async () =>
    JSON.stringify(await page.about("activity")).includes("has been taken back"),
  );
});

for (const generation of ["session", "stateless"]) {
  test(`a ${generation} client that vanishes during the rename leaves it whole`, async (t) => {
    const { box, state } = await widelyUsedFocus(t);
    const server = await serve(box, [box.mod, ...AUTONOMOUS]);
    const agent = await httpAgent(box, server.mcpUrl, { generation });
    await untilReplaced(join(box.mod, EVENT_FILES[0]), agent.call("hoi4_focus_rewrite", rename(...NAMES)));
    await agent.close();

    // The next write takes its turn after the abandoned one.
    const next = await httpAgent(box, server.mcpUrl);
    await next.call("hoi4_source_edit", {
      edits: [{ op: "create", path: "notes.txt", text: "a = b" }],
    });
    rmSync(join(box.mod, "notes.txt"));
    assert.notEqual(state(), -1);
  });

  test(`a verdict is kept for an agent whose ${generation} client vanished while waiting`, async (t) => {
    const box = await sandbox(t);
    const server = await serve(box, [box.mod]);
    const [gone, page] = [
      await httpAgent(box, server.mcpUrl, { generation }),
      await pageSocket(box, server.uiUrl),
    ];
    const { proposalId } = (await gone.call("hoi4_focus_rewrite", valdora.MOVE)).data;
    await new Promise((onprogress) =>
      gone.raw("review_wait", { proposalId }, { onprogress }).catch(() => {}),
    );
    await gone.close();

    // A wait that ran on would take the verdict, and count it as read.
    const back = await httpAgent(box, server.mcpUrl, { generation });
    await page.about("reject", { proposal: proposalId, message: "Not now" });
    await eventually("the rejection", async () => (await page.about("inbox"))[0].status === "rejected");
    assert.match(JSON.stringify(await back.call("hoi4_project_status")), /rejected/);
  });
}

test(
  "asked to stop during the rename, the program leaves it whole with no restart",
  { skip: process.platform === "win32" },
  async (t) => {
    const { box, state } = await widelyUsedFocus(t);
    const server = await serve(box, [box.mod, ...AUTONOMOUS]);
    const agent = await httpAgent(box, server.mcpUrl);
    await untilReplaced(join(box.mod, EVENT_FILES[0]), agent.call("hoi4_focus_rewrite", rename(...NAMES)));
    assert.equal((await server.stop()).code, 0);
    assert.notEqual(state(), -1);
  },
);

test("of two processes that rename one focus at once, exactly one succeeds", async (t) => {
  const { box, state } = await widelyUsedFocus(t);
  const agents = [await stdioAgent(box, AUTONOMOUS), await stdioAgent(box, AUTONOMOUS)];
  const replies = await Promise.all(
    agents.map((agent) => agent.attempt("hoi4_focus_rewrite", rename(...NAMES))),
  );
  assert.equal(replies.filter(({ data }) => data.execution === "applied").length, 1, JSON.stringify(replies));
  assert.equal(state(), 1);
});
