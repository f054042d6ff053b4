import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import test from "node:test";
import {
  freePort,
  httpAgent,
  pageSocket,
  PROGRAM,
  run,
  sandbox,
  serve,
  start,
  stdioAgent,
  valdora,
  WINDOW_PROGRAM,
} from "../support/index.js";

const notLinux = process.platform !== "linux";

test("the console program links no webview", { skip: notLinux }, () => {
  const libraries = (program) => execFileSync("ldd", [program], { encoding: "utf8" });
  assert.match(libraries(WINDOW_PROGRAM), /webkit/);
  assert.doesNotMatch(libraries(PROGRAM), /webkit|gtk/);
});

test("serve prints one JSON line, and ends cleanly when told to", async (t) => {
  const box = await sandbox(t);
  const server = await serve(box, ["--workspace", box.mod]);
  assert.match(server.mcpUrl, /^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  assert.match(server.uiUrl, /^http:\/\/127\.0\.0\.1:\d+\/#token=[\da-f]{64}$/);
  await httpAgent(box, server.mcpUrl);
  await pageSocket(box, server.uiUrl);

  const { code, stdout, stderr } = await server.stop();
  assert.equal(stdout, `${JSON.stringify({ mcpUrl: server.mcpUrl, uiUrl: server.uiUrl })}\n`);
  if (process.platform !== "win32") assert.equal(code, 0, stderr);
  valdora.assertUntouched(box.mod);
});

test("with no display, the page is served and its address printed", { skip: notLinux }, async (t) => {
  const box = await sandbox(t);
  const program = start(box, ["my mod", "--port", "0"]);
  const { uiUrl } = JSON.parse(await program.firstLine());
  const { workspaces } = await (await pageSocket(box, uiUrl)).ask("appState");
  assert.deepEqual(
    workspaces.map(({ root }) => root),
    [box.mod],
  );
  const { stderr } = await program.stop();
  assert.ok(stderr.includes("no display") && stderr.includes(uiUrl), stderr);
});

test("the demo is a fresh copy each time, with a proposal waiting", async (t) => {
  const box = await sandbox(t, { mod: null });
  for (let visit = 0; visit < 2; visit++) {
    const server = await serve(box, ["--demo"]);
    const page = await pageSocket(box, server.uiUrl);
    valdora.assertUntouched((await page.ask("appState")).workspaces[0].root);
    const inbox = await page.about("inbox");
    assert.deepEqual(
      inbox.map(({ status }) => status),
      ["pending"],
    );
    await page.approve(inbox[0].id);
    await server.stop();
  }
});

test("mcp finds the mod above its working directory", async (t) => {
  const box = await sandbox(t);
  const agent = await stdioAgent(box, [], { cwd: join(box.mod, "common", "national_focus") });
  assert.deepEqual(await valdora.position(agent), [9, 5]);
});

test("mcp outside any mod still starts, and says how to name one", async (t) => {
  const box = await sandbox(t, { mod: null });
  const agent = await stdioAgent(box, [], { cwd: box.folder });
  const reply = await agent.attempt("hoi4_focus_inspect");
  assert.equal(reply.status, "error");
  assert.match(JSON.stringify(reply), /--workspace/);
});

test("the configuration file gives the port, the policy and the mods, and flags win over it", async (t) => {
  const box = await sandbox(t);
  const port = await freePort();
  const config = {
    version: 1,
    writePolicy: "read-only",
    http: { port },
    workspaces: [{ id: "mine", root: "my mod" }],
  };
  await writeFile(join(box.folder, "settings.json"), JSON.stringify(config));

  const configured = JSON.parse(await start(box, ["serve", "--config", "settings.json"]).firstLine());
  assert.equal(configured.mcpUrl, `http://127.0.0.1:${port}/mcp`);
  const state = await (await pageSocket(box, configured.uiUrl)).ask("appState");
  assert.deepEqual([state.policy, state.workspaces.map(({ id }) => id)], ["read-only", ["mine"]]);

  const flagged = await serve(box, ["--config", "settings.json", "--policy", "autonomous", box.mod]);
  const flaggedState = await (await pageSocket(box, flagged.uiUrl)).ask("appState");
  assert.deepEqual(
    [flaggedState.policy, flaggedState.workspaces.map(({ id }) => id)],
    ["autonomous", ["mine"]],
  );
});

test("--game puts the game's files under the mod's", async (t) => {
  const box = await sandbox(t);
  const folder = join(box.folder, "game", "common", "national_focus");
  await mkdir(folder, { recursive: true });
  await writeFile(
    join(folder, "generic.txt"),
    "focus_tree = { id = generic focus = { id = a x = 3 y = 4 } }",
  );
  const agent = await stdioAgent(box, ["--game", join(box.folder, "game")]);
  const { data } = await agent.call("hoi4_focus_inspect", { treeId: "generic", positions: true });
  assert.deepEqual(
    data.focuses.map(({ id, x, y }) => [id, x, y]),
    [["a", 3, 4]],
  );
});

test("a start that cannot work names the cause, and prints nothing to standard output", async (t) => {
  const box = await sandbox(t);
  const busy = new URL((await serve(box)).mcpUrl).port;
  await writeFile(join(box.folder, "broken.json"), '{"version": 1, "colour": "red"}');
  const cases = [
    [["serve", "--port", busy], 1, new RegExp(`port ${busy}.*--port 0`)],
    [["serve", "--port", "0", "absent"], 1, /absent/],
    [["serve", "--port", "0", "--ui-dir", "my mod"], 1, /my mod holds no index\.html/],
    [["mcp", "--workspace", "absent"], 1, /absent/],
    [["mcp", "--workspace", "my mod", "--game", "absent"], 1, /absent/],
    [["mcp", "--config", "absent.json"], 1, /absent\.json/],
    [["mcp", "--config", "broken.json"], 1, /broken\.json.*colour/],
    [["mcp", "--policy", "reckless"], 2, /review, autonomous, transactions, read-only/],
    [["mcp", "--demo"], 2, /--demo/],
  ];
  for (const [args, expectedCode, message] of cases) {
    const { code, stdout, stderr } = await run(box, args);
    assert.deepEqual([code, stdout], [expectedCode, ""], args.join(" "));
    assert.match(stderr, message);
  }
});
