// `sandtable mcp`, a line at a time.

import assert from "node:assert/strict";
import test from "node:test";
import { eventually, initialize, run, sandbox, start, valdora } from "../support/index.js";

const callTool = (id, name, args) => ({
  jsonrpc: "2.0",
  id,
  method: "tools/call",
  params: { name, arguments: args },
});

function converse(box, version, env = {}) {
  const program = start(box, ["mcp"], { cwd: box.mod, env });
  const send = (message) =>
    program.child.stdin.write(`${typeof message === "string" ? message : JSON.stringify(message)}\n`);
  const messages = () =>
    program.output.stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const reply = (id) => eventually(`reply ${id}`, () => messages().find((message) => message.id === id));
  send(initialize(version));
  send({ jsonrpc: "2.0", method: "notifications/initialized" });
  return { ...program, send, messages, reply };
}

test("standard output carries only the protocol, however much is logged", async (t) => {
  const mcp = converse(await sandbox(t), "2025-11-25", { SANDTABLE_LOG: "debug" });
  mcp.send(callTool(1, "hoi4_focus_render", { treeId: valdora.TREE }));
  assert.equal((await mcp.reply(1)).result.isError, false);
  mcp.child.stdin.end();
  const { code, stderr } = await mcp.ended;
  assert.equal(code, 0);
  assert.match(stderr, /DEBUG/);
  assert.deepEqual(
    mcp.messages().map(({ id }) => id),
    [0, 1],
  );
});

test("a line that is not JSON, or is over 16 MiB, costs only itself", async (t) => {
  const mcp = converse(await sandbox(t));
  mcp.send("{not json");
  mcp.send(callTool(1, "hoi4_focus_rewrite", { ...valdora.MOVE, reason: "a".repeat(16 << 20) }));
  mcp.send(callTool(2, "hoi4_project_status", {}));
  assert.equal((await mcp.reply(2)).result.isError, false);
  assert.ok((await mcp.reply(1)).error);
});

test("a client of the first revision gets no block that it does not know", async (t) => {
  const mcp = converse(await sandbox(t), "2024-11-05");
  assert.equal((await mcp.reply(0)).result.protocolVersion, "2024-11-05");
  mcp.send(callTool(1, "hoi4_focus_render", { treeId: valdora.TREE, inline: false }));
  const { content } = (await mcp.reply(1)).result;
  assert.deepEqual(
    content.map(({ type }) => type),
    ["text"],
  );
  assert.match(JSON.parse(content[0].text).artifacts[0].uri, /artifact/);
});

test("input that ends before any message is no failure", async (t) => {
  const box = await sandbox(t);
  const { code, stdout, stderr } = await run(box, ["mcp"], { cwd: box.mod });
  assert.deepEqual({ code, stdout, stderr }, { code: 0, stdout: "", stderr: "" });
});
