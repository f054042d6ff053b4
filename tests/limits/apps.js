// A running Node app.

import assert from "node:assert/strict";
import { join } from "node:path";
import {
  appScript,
  attachedApp,
  eventually,
  modder,
  pageSocket,
  runtimeAgent,
  serve,
} from "../support/index.js";
import { a, configure, MIB } from "./inputs.js";

const NEVER = "new Promise((settle) => setTimeout(settle, 1e6))";
const ENDLESS = "(() => { for (;;); })()";
const MAIN = appScript(`const dive = require("@mnemonica/dive");
globalThis.flow = dive.wrap(function flow() {}, {});
globalThis.work = function work(n) {
  return n + 1;
};
setInterval(work, 5, 1);`);

const attached = (t, options) => attachedApp(t, { "main.js": MAIN }, options);

async function assertStopped(t, request, message) {
  const { agent } = await attached(t);
  assert.match(await agent.refusal("ws_eval", request), message);
  assert.equal(await agent.value("work(1)"), 2);
}

/** An agent that has the custom command `mcp_trial`, whose file has `size` bytes. */
async function withCommand(t, body, size = 0) {
  const { box, folder } = await attached(t);
  const metadata = '{ "name": "mcp_trial", "description": "A trial.", "inputSchema": { "type": "object" } }';
  modder.write(
    folder,
    "tools/commands-mcp/trial.js",
    `/**\n * MCP Tool Metadata:\n * ${metadata}\n */\n${body}`.padEnd(size),
  );
  configure(box, { runtime: { commandFolders: [join(folder, "tools")] } });
  return runtimeAgent(box, ["--policy", "autonomous"]);
}

export const quick = {
  async "a value of 32 levels, or 20,000 characters"(t) {
    const { agent } = await attached(t);
    const nested = (levels) => `(${"{ a: ".repeat(levels)}1${"}".repeat(levels)})`;
    const isCut = (value) => JSON.stringify(value).includes("__type");
    const console = (expression) => agent.must("rpc_eval", { expression });
    assert.deepEqual([await agent.value(nested(3)), await agent.value(nested(4))].map(isCut), [false, true]);
    assert.deepEqual([await console(nested(32)), await console(nested(33))].map(isCut), [false, true]);
    for (const expression of [
      "'a'.repeat(1e8)",
      "Array(1e6).fill('word')",
      "Buffer.alloc(1e7)",
      "({ ['k'.repeat(1e6)]: 1 })",
      "new Error('a'.repeat(1e6))",
      "new Map(Array.from({ length: 1e5 }, (_, n) => [n, n]))",
      "10n ** 100000n",
      "Symbol('a'.repeat(1e6))",
      "new RegExp('a'.repeat(1e6))",
    ]) {
      const { length } = JSON.stringify(await agent.value(expression));
      assert.ok(length < 30_000, `${expression} gives ${length} characters`);
    }
  },

  async "types 200 levels deep"(t) {
    const { agent } = await attached(t);
    const deepen = (levels) =>
      agent.value(
        `(() => { for (let n = 0; n < ${levels}; n++) globalThis.last = (globalThis.last ?? mnemonica).define("T" + n, function () {}); })()`,
      );
    await deepen(200);
    await agent.call("runtime_tree");
    await deepen(1);
    assert.match(JSON.stringify(await agent.attempt("runtime_tree")), /deeper than 200 levels/);
  },

  async "32 slots"(t) {
    const { agent, app } = await attached(t);
    const attach = (slot) => agent.attempt("runtime_attach", { address: app.address, slot: `slot${slot}` });
    for (let slot = 2; slot <= 32; slot++) assert.equal((await attach(slot)).error, undefined);
    assert.match((await attach(33)).error, /at most 32 are in use. Disconnect one/);
  },

  async "100 waiting proposals"(t) {
    const { agent } = await attached(t, { args: [] });
    for (let index = 0; index < 100; index++) await agent.must("ws_eval", { expression: `${index}` });
    assert.match(await agent.refusal("ws_eval", { expression: "100" }), /100 proposals are waiting. Wait/);
  },

  async "5,000 edges"(t) {
    const { agent } = await attached(t);
    await agent.call("runtime_trace");
    await agent.value("(() => { for (let n = 0; n < 5001; n++) flow(); })()");
    const { flows } = await agent.call("runtime_trace");
    assert.deepEqual(
      flows.map(({ edgeCount }) => edgeCount),
      [5000],
    );
  },

  async "30 captures, and 200 entries of history"(t) {
    const { box, folder, app, agent } = await attached(t);
    const line = MAIN.split("\n").indexOf("  return n + 1;") + 1;
    const ids = [];
    for (let index = 0; index < 31; index++) {
      ids.push((await agent.call("runtime_capture", { file: "main.js", line })).captureId);
      assert.equal((await agent.call("runtime_captured", { captureId: ids[index] })).hits.length, 1);
    }
    const hits = async (captureId) =>
      (await agent.call("runtime_captured", { captureId, timeoutSeconds: 0 })).hits.length;
    assert.deepEqual([await hits(ids[0]), await hits(ids[1])], [0, 1]);

    for (let index = 0; index < 201; index++) await agent.value(`${index}`);
    const page = await pageSocket(box, (await serve(box, [folder, "--attach", app.address])).uiUrl);
    await eventually("the history", async () => (await page.about("history")).entries.length === 200);
  },

  async "a custom command of 1 MiB"(t) {
    assert.deepEqual(await (await withCommand(t, "return { success: true };", MIB)).must("mcp_trial"), {
      success: true,
    });
    const listed = await (await withCommand(t, "", MIB + 1)).raw("list", { context: "MCP" });
    assert.match(listed.content[0].text, /trial.js.*over 1 MiB/);
  },
};

export const heavy = {
  "5 s without yielding": (t) => assertStopped(t, { expression: ENDLESS }, /after 5000 ms.*larger timeoutMs/),
  "30 s for a promise": (t) => assertStopped(t, { expression: NEVER }, /30/),
  "a timeoutMs over 40 s": (t) =>
    assertStopped(t, { expression: ENDLESS, timeoutMs: 41_000 }, /after 40000 ms/),

  async "15 MiB of code"(t) {
    const { agent } = await attached(t);
    const of = (size) => `"${a(size - 9)}".length`;
    assert.equal(await agent.value(of(15 * MIB)), 15 * MIB - 9);
    assert.match(await agent.refusal("ws_eval", { expression: of(15 * MIB + 1) }), /over 15 MiB. Send less/);
  },

  async "40 s for a custom command"(t) {
    const agent = await withCommand(t, "for (;;);");
    assert.match(JSON.stringify(await agent.execute("mcp_trial")), /40 s/);
  },
};
