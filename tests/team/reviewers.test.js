import assert from "node:assert/strict";
import test from "node:test";
import { launchBrowser, pageSocket, valdora } from "../support/index.js";
import { PATIENCE_MS } from "../support/wait.js";
import { skip, startTeam } from "./team.js";

test("a reviewer signs in and approves, which no agent's token can", { skip }, async (t) => {
  const team = await startTeam(t);
  const browser = await launchBrowser();
  team.box.defer(() => browser.close());
  const socketOf = (token) => pageSocket(team.box, `${team.origin}/#token=${token}`, { ca: team.tls.cert });
  async function signIn(name) {
    const page = await browser.newPage({ ignoreHTTPSErrors: true, viewport: { width: 1280, height: 800 } });
    page.setDefaultTimeout(PATIENCE_MS);
    // The provider's forms ask for a font from the web.
    await page.route(
      ({ hostname }) => hostname !== "127.0.0.1",
      (route) => route.abort(),
    );
    await page.goto(team.origin);
    await page.getByRole("button", { name: "Sign in" }).click();
    await page.locator("[name=login]").fill(name);
    await page.locator("[name=password]").fill("any");
    await page.getByRole("button", { name: "Sign-in" }).click();
    await page.getByRole("button", { name: "Continue" }).click();
    return page;
  }

  await assert.rejects(socketOf(await team.token("ada")), /401/);
  const refused = await signIn("ada");
  await refused.getByText("You are not a reviewer here").waitFor();
  await refused.getByRole("button", { name: "Sign in as someone else" }).click();
  await refused.locator("[name=login]").waitFor();
  const unasked = await team.fetch(`${team.origin}/auth/callback?code=a&state=b`, { redirect: "manual" });
  assert.equal(unasked.headers.get("location"), "/#refused=interrupted");

  const ada = await team.agent("ada");
  const { proposalId } = (await ada.call("hoi4_focus_rewrite", { ...valdora.MOVE, reason: "Make room" }))
    .data;
  const page = await signIn("rita");
  await page.getByRole("region", { name: "Inbox" }).getByText("Make room").click();
  await page.getByRole("button", { name: /^Approve/ }).click();
  assert.equal((await ada.call("review_wait", { proposalId })).status, "approved");

  const credential = await page.evaluate(() => sessionStorage.getItem("sandtable.token"));
  const { ask, about, pixels, socket } = await socketOf(credential);
  assert.deepEqual(
    (await ask("appState")).workspaces.map(({ id }) => id),
    ["first"],
  );
  assert.ok(
    (await about("activity")).some(
      ({ author, text }) => author?.name === "rita" && text.startsWith("Approved"),
    ),
  );
  const refusals = [
    ask("inbox", { workspace: "second" }),
    ask("inbox", ["second"]),
    about("browseFolders", { path: null }),
    about("openWorkspace", { path: team.box.folder }),
    about("tokens"),
    about("openInEditor", { path: "descriptor.mod", line: 1 }),
    pixels({ scene: 1000, scale: 1, x: 0, y: 0, width: 1, height: 1 }),
  ];
  for (const { reason } of await Promise.allSettled(refusals)) assert.equal(reason?.code, "NOT_ALLOWED");
  assert.equal((await team.post(credential)).status, 401);

  const closed = new Promise((resolve) => socket.once("close", resolve));
  await page.keyboard.press(",");
  await page.getByRole("button", { name: "Sign out" }).click();
  await closed;
  await page.getByRole("button", { name: "Sign in" }).waitFor();
  await assert.rejects(socketOf(credential), /401/);
});
