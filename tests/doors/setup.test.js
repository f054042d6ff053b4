import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import * as support from "../support/index.js";

const { run, sandbox, stdioAgent, valdora } = support;

function writeJson(file, value) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(value));
  return file;
}

test("setup writes a configuration once, and prints settings that connect", async (t) => {
  const box = await sandbox(t, { mod: null });
  valdora.copyTo(box.mod);
  const init = [
    "setup",
    "--init-config",
    "own.json",
    "--workspace",
    "my mod",
    "--workspace-id",
    "own",
    "--reviewed-writes",
  ];
  const { stdout } = await run(box, [...init, "--print-client-config", "cursor"]);
  const { command, args, env } = JSON.parse(stdout).mcpServers.sandtable;
  assert.deepEqual([command, env], [support.PROGRAM, { SANDTABLE_HOME: box.env.SANDTABLE_HOME }]);
  const agent = await stdioAgent(box, args.slice(1), { cwd: box.env.HOME });
  const [{ id, writePolicy }] = (await agent.call("hoi4_project_status")).data.workspaces;
  assert.deepEqual([id, writePolicy], ["own", "transactions"]);
  assert.match((await run(box, init)).stderr, /exists already/);
  const astray = await run(box, ["setup", "--print-client-config", "--workspace", "no such mod"]);
  assert.match(astray.stderr, /no such mod does not exist\. Correct --workspace/);
});

test("a diagnosis names each fault, and fails", async (t) => {
  const box = await sandbox(t, { mod: null });
  const diagnose = (config) =>
    run(box, ["setup", "--diagnose", "--config", writeJson(join(box.folder, "c.json"), config)]);
  const failures = ({ stdout }) => [...stdout.matchAll(/^FAIL (\w+)/gm)].map(([, subject]) => subject);
  const sound = await diagnose({ http: { port: 0 }, workspaces: [{ root: valdora.copyTo(box.mod) }] });
  assert.deepEqual([sound.code, failures(sound)], [0, []]);
  const broken = await diagnose({
    gameRoot: "none",
    modRoots: ["none"],
    workspaces: [{ root: "none" }],
    http: { host: "0.0.0.0" },
  });
  assert.deepEqual([broken.code, failures(broken)], [1, ["Configuration", "Game", "Workspace", "HTTP"]]);
  assert.deepEqual(failures(await diagnose({ http: { port: 0 }, gameRoot: "." })), ["Game"]);
  assert.ok((await diagnose({ serverStateRoot: "~/kept" })).stdout.includes(join(box.env.HOME, "kept")));
  assert.match(
    (await diagnose({ http: { maxSessions: 0 } })).stdout,
    /FAIL Configuration .*http\.maxSessions/,
  );
});

test("a configuration of hoi4-agent-tools works as it is", async (t) => {
  const box = await sandbox(t, { mod: null });
  const mods = join(box.folder, "mods");
  const [alpha] = ["Alpha Mod", "beta"].map((name) => valdora.copyTo(join(mods, name)));
  const http = {
    host: "127.0.0.1",
    tokens: [{ principal: "a", tokenEnv: "UNSET", workspaceIds: [] }],
    maxConcurrentRequests: 2,
  };
  const entry = {
    id: "alpha",
    name: "Alpha",
    root: alpha,
    kind: "mod",
    writeEnabled: true,
    artifactRoot: "a",
    cacheRoot: "c",
    roots: { map: ["map"] },
  };
  const older = {
    version: 1,
    writePolicy: "autonomous",
    storageRoots: [],
    registrationRoots: [],
    workspaces: [entry],
    http,
  };
  box.env.HOI4_AGENT_CONFIG = writeJson(join(box.folder, "older.json"), older);
  const first = await stdioAgent(box, [], { cwd: box.env.HOME });
  assert.equal(
    (await first.call("hoi4.focus_rewrite", { workspaceId: "alpha", ...valdora.MOVE })).data.execution,
    "applied",
  );

  box.env.HOI4_AGENT_CONFIG = writeJson(join(box.folder, "newer.json"), {
    version: 1,
    modRoots: [mods],
    workspaceStorageRoot: "s",
    http,
  });
  const second = await stdioAgent(box, [], { cwd: box.env.HOME });
  const ids = (await second.call("hoi4_project_status")).data.workspaces.map(({ id }) => id);
  assert.match(ids.join(" "), /^mod_alpha_mod_[\da-f]{12} mod_beta_[\da-f]{12}$/);
  for (const workspaceId of ["beta", "auto_beta", ids[1]]) {
    assert.equal((await second.call("hoi4_focus_inspect", { workspaceId })).workspaceId, ids[1]);
  }
  const found = JSON.parse((await run(box, ["setup", "--discover"])).stdout);
  assert.deepEqual(
    found.mods.map(({ path }) => path),
    [alpha, join(mods, "beta")],
  );
});

test("the page's settings change only their own keys", async (t) => {
  const box = await sandbox(t, { mod: null });
  const file = writeJson(join(box.home, "config.json"), {
    modRoots: ["."],
    http: { maxSessions: 9 },
    editor: "ed {path}",
  });
  const { ask } = await support.pageSocket(box, (await support.serve(box)).uiUrl);
  const { preferences } = await ask("settingsPage");
  const save = (edits) => ask("savePreferences", { preferences: { ...preferences, ...edits } });
  await assert.rejects(save({ gameRoot: join(box.folder, "none") }), /There is no folder/);
  await assert.rejects(save({ gameRoot: box.folder }), /holds none of the game's files/);
  mkdirSync(join(box.folder, "common"));
  await save({ port: 4000, editor: " ", gameRoot: `"${box.folder}"`, writePolicy: "read-only" });
  assert.deepEqual(JSON.parse(readFileSync(file, "utf8")), {
    modRoots: ["."],
    http: { maxSessions: 9, port: 4000 },
    gameRoot: box.folder,
    writePolicy: "read-only",
  });
  assert.equal((await ask("appState")).policy, "read-only");
});

test("an agent that is started as Connect says shares the settings, and follows a lowered policy", async (t) => {
  const box = await sandbox(t, { mod: null });
  valdora.copyTo(box.mod);
  const file = writeJson(join(box.folder, "own.json"), { writePolicy: "autonomous" });
  const { uiUrl } = await support.serve(box, [box.mod, "--config", "own.json"]);
  const isSeen = async (agent) => (await agent.call("view_selection")).data.windowOpen;
  const { ask, socket } = await support.pageSocket(box, uiUrl);
  const agent = await stdioAgent(box, ["--workspace", box.mod, ...(await ask("connection")).flags], {
    cwd: box.env.HOME,
  });
  assert.equal((await agent.call("hoi4_focus_rewrite", valdora.MOVE)).code, "FOCUS_CHANGES_APPLIED");

  const { preferences } = await ask("settingsPage");
  await ask("savePreferences", { preferences: { ...preferences, writePolicy: "read-only" } });
  assert.equal((await agent.attempt("hoi4_focus_rewrite", valdora.MOVE)).code, "WRITE_POLICY_DISABLED");
  writeFileSync(file, "{ half typed");
  assert.equal((await agent.attempt("hoi4_focus_rewrite", valdora.MOVE)).code, "WRITE_POLICY_DISABLED");

  assert.equal(await isSeen(agent), true);
  socket.close();
  await support.eventually("the page to count as closed", async () => !(await isSeen(agent)));
});
