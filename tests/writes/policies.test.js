import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import {
  eventually,
  FIXTURE_MOD,
  httpAgent,
  pageSocket,
  sandbox,
  serve,
  stdioAgent,
  valdora,
} from "../support/index.js";

const { MOVE, assertMoved, assertUntouched, position } = valdora;
const TRANSACTION_TOOLS = [
  "hoi4_focus_plan_changes",
  ...["status", "diff", "apply", "rollback"].map((verb) => `hoi4_transaction_${verb}`),
];

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const toolNames = async (agent) => (await agent.client.listTools()).tools.map(({ name }) => name);

/** An agent under a policy, and a person at the page. */
async function begin(t, policy, transport = "http") {
  const box = await sandbox(t);
  const flags = policy ? ["--policy", policy] : [];
  const server = await serve(box, [box.mod, ...(transport === "http" ? flags : [])]);
  const agent = await (transport === "http" ? httpAgent(box, server.mcpUrl) : stdioAgent(box, flags));
  return { box, mod: box.mod, agent, page: await pageSocket(box, server.uiUrl) };
}

async function plan(agent, change = MOVE) {
  const { transactionId, planHash, data } = await agent.call("hoi4_focus_plan_changes", change);
  assert.equal(data.execution, "planned");
  return { transactionId, expectedPlanHash: planHash };
}

for (const transport of ["http", "stdio"]) {
  describe(transport, () => {
    test("by default a rewrite waits, the agent builds on it, and approval writes it", async (t) => {
      const { mod, agent, page } = await begin(t, null, transport);
      const { execution, proposalId } = (await agent.call("hoi4_focus_rewrite", MOVE)).data;
      assert.equal(execution, "pending");
      assert.deepEqual(await position(agent), [9, 6]);
      assertUntouched(mod);

      await eventually("a review event", () => page.events.some(({ type }) => type === "review"));
      const [{ id, author, title }] = await page.about("inbox");
      assert.deepEqual([id, author.name, title], [proposalId, "test-agent", MOVE.reason]);
      const verdict = agent.call("review_wait", { proposalId });
      await page.approve(proposalId);
      assert.equal((await verdict).status, "approved");
      assertMoved(mod);
    });

    test("autonomous writes at once, and the person can undo and redo it", async (t) => {
      const { mod, agent, page } = await begin(t, "autonomous", transport);
      const { code, changedFiles } = await agent.call("hoi4_focus_rewrite", MOVE);
      assert.deepEqual([code, changedFiles], ["FOCUS_CHANGES_APPLIED", [`mod:${valdora.FILE}`]]);
      assertMoved(mod);
      await eventually("a files event", () => page.events.some(({ type }) => type === "files"));
      assert.equal((await agent.call("hoi4_focus_rewrite", MOVE)).data.execution, "unchanged");

      const [{ id: entry, reason }] = (await page.about("history")).entries;
      assert.equal(reason, MOVE.reason);
      await page.about("undo", { entry });
      assertUntouched(mod);
      await page.about("redo", { entry });
      assertMoved(mod);
    });
  });
}

describe("review", () => {
  test("a rejection leaves no trace, and reaches the agent with its reason", async (t) => {
    const { mod, agent, page } = await begin(t, "review");
    const { proposalId } = (await agent.call("hoi4_focus_rewrite", MOVE)).data;
    await page.about("reject", { proposal: proposalId, message: "It was fine where it was" });
    const verdict = await agent.call("review_wait", { proposalId });
    assert.equal(verdict.status, "rejected");
    assert.match(JSON.stringify(verdict), /It was fine where it was/);
    assert.deepEqual(await position(agent), [9, 5]);
    assertUntouched(mod);
  });

  test("transaction tools are not listed, and cannot apply a plan from elsewhere", async (t) => {
    const { box, mod, agent } = await begin(t, "review");
    assert.deepEqual(
      (await toolNames(agent)).filter((name) => TRANSACTION_TOOLS.includes(name)),
      [],
    );
    const planner = await stdioAgent(box, ["--policy", "transactions"]);
    const planned = await plan(planner);
    await planner.close();
    const sameName = await stdioAgent(box);
    await assert.rejects(sameName.call("hoi4_transaction_apply", planned), /WRITE_POLICY_DISABLED/);
    assertUntouched(mod);
  });

  test("the person's ceiling holds an autonomous agent in another process to review", async (t) => {
    const { mod, agent, page } = await begin(t, "autonomous", "stdio");
    await page.about("setCeiling", { ceiling: "review" });
    assert.equal((await agent.call("hoi4_focus_rewrite", MOVE)).data.execution, "pending");
    assertUntouched(mod);
  });
});

describe("transactions", () => {
  test("a plan is described, applied only by its hash, and rolled back exactly", async (t) => {
    const { mod, agent } = await begin(t, "transactions");
    const listed = await toolNames(agent);
    assert.deepEqual(
      TRANSACTION_TOOLS.filter((name) => !listed.includes(name)),
      [],
    );
    const planned = await plan(agent);
    const { transactionId } = planned;
    const state = async () =>
      (await agent.call("hoi4_transaction_status", { transactionId })).data.manifest.state;
    assert.equal(await state(), "planned");
    const { files } = (await agent.call("hoi4_transaction_diff", { transactionId })).data;

    const wrongHash = { transactionId, expectedPlanHash: "0".repeat(64) };
    assert.equal(
      (await agent.attempt("hoi4_transaction_apply", wrongHash)).code,
      "TRANSACTION_PLAN_HASH_MISMATCH",
    );
    assertUntouched(mod);

    assert.equal((await agent.call("hoi4_transaction_apply", planned)).code, "TRANSACTION_APPLIED");
    assert.equal(await state(), "applied");
    assertMoved(mod);
    const hashes = [FIXTURE_MOD, mod].map((root) => sha256(readFileSync(join(root, valdora.FILE))));
    assert.deepEqual(
      files.map((file) => [file.relativePath, file.beforeSha256, file.afterSha256]),
      [[valdora.FILE, ...hashes]],
    );

    assert.equal((await agent.call("hoi4_transaction_rollback", planned)).code, "TRANSACTION_ROLLED_BACK");
    assert.equal(await state(), "rolled_back");
    assertUntouched(mod);
  });

  test("neither an apply nor a rollback overwrites later work", async (t) => {
    const { mod, agent } = await begin(t, "transactions");
    const file = join(mod, valdora.FILE);
    const refusedAfterAnEdit = async (tool, planned, code) => {
      appendFileSync(file, "# saved in an editor\r\n");
      const saved = readFileSync(file);
      const reply = await agent.attempt(tool, planned);
      assert.match(reply.code, code);
      assert.match(JSON.stringify(reply), /valdora\.txt/);
      assert.ok(readFileSync(file).equals(saved));
    };
    await refusedAfterAnEdit("hoi4_transaction_apply", await plan(agent), /^TRANSACTION_(SOURCE_)?STALE$/);
    const second = await plan(agent);
    await agent.call("hoi4_transaction_apply", second);
    await refusedAfterAnEdit("hoi4_transaction_rollback", second, /^TRANSACTION_ROLLBACK_STALE$/);
  });

  test("a plan outlives its process, and its manifest is a resource", async (t) => {
    const box = await sandbox(t);
    const first = await stdioAgent(box, ["--policy", "transactions"]);
    const planned = await plan(first);
    await first.close();

    const second = await stdioAgent(box, ["--policy", "transactions"]);
    const { workspaceId } = await second.call("hoi4_transaction_apply", planned);
    assertMoved(box.mod);
    const uri = `hoi4-agent://workspace/${workspaceId}/transaction/${planned.transactionId}`;
    const manifest = (await second.client.readResource({ uri })).contents[0].text;
    assert.ok(manifest.includes(sha256(readFileSync(join(box.mod, valdora.FILE)))), manifest);
  });
});

test("read-only refuses every way to write, listed or not", async (t) => {
  const { mod, agent, page } = await begin(t, "read-only");
  const planned = { transactionId: `txn_${crypto.randomUUID()}`, expectedPlanHash: "0".repeat(64) };
  const attempts = [
    ["hoi4_focus_rewrite", MOVE],
    ["hoi4.focus_rewrite", MOVE],
    ["hoi4_focus_plan_changes", MOVE],
    ["hoi4_source_edit", { edits: [{ op: "delete", path: valdora.FILE }] }],
    ["hoi4_transaction_apply", planned],
    ["hoi4.transaction_rollback", planned],
  ];
  for (const [tool, args] of attempts)
    assert.equal((await agent.attempt(tool, args)).code, "WRITE_POLICY_DISABLED", tool);
  assert.deepEqual(await position(agent), [9, 5]);
  assert.deepEqual(await page.about("inbox"), []);
  assertUntouched(mod);
});

test("an applied rewrite's evidence is listed, described, and read in ranges", async (t) => {
  const { mod, agent } = await begin(t, "autonomous");
  const { artifacts } = await agent.call("hoi4_focus_rewrite", MOVE);
  const { uri, size } = artifacts.find(({ name }) => name.includes("validation"));
  const listed = await agent.call("hoi4_artifact_list");
  assert.ok(listed.artifacts.some((artifact) => artifact.uri === uri));
  const hash = (await agent.call("hoi4_artifact_describe", { uri })).data.artifact.sha256;

  const read = async (address) => {
    const [{ text, blob }] = (await agent.client.readResource({ uri: address })).contents;
    return text === undefined ? Buffer.from(blob, "base64") : Buffer.from(text);
  };
  const whole = await read(uri);
  assert.deepEqual([whole.length, sha256(whole)], [size, hash]);
  assert.ok(whole.includes(sha256(readFileSync(join(mod, valdora.FILE)))));
  assert.ok((await read(`${uri}?offset=10&length=20`)).equals(whole.subarray(10, 30)));
  await assert.rejects(read(`${uri}?offset=${size + 1}`), { code: -32602 });
  await assert.rejects(read(uri.replace(hash, "0".repeat(64))), { code: -32002 });

  const { resourceTemplates } = await agent.client.listResourceTemplates();
  assert.ok(resourceTemplates.some(({ uriTemplate }) => uriTemplate.includes("/artifact/")));
});
