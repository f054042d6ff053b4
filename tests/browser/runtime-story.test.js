// A running app in the page: from a failing request to its patch, and back.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import * as support from "../support/index.js";
import { openPage, scan } from "./page.js";

const PRICED = "Order.Priced";

async function openShop(t, { colorScheme = "dark", opensProject = true } = {}) {
  const box = await support.sandbox(t, { mod: null });
  const shop = await support.startShop(box);
  const server = await support.serve(box, opensProject ? [shop.folder] : []);
  const shell = await openPage(box, server, colorScheme);
  const { page } = shell;
  const region = (name) => page.getByRole("region", { name, exact: true });
  const settled = () => page.locator('[data-testid="viewport"][data-settled="true"]').waitFor();
  const find = async (path) => {
    await page.keyboard.press("/");
    await page.getByRole("combobox", { name: "Find a type" }).fill(path);
    await page.getByRole("option", { name: path }).first().click();
  };
  /** SANDTABLE_SCREENSHOTS names a folder for them. */
  const look = async (name) => {
    const folder = process.env.SANDTABLE_SCREENSHOTS;
    if (folder) await sleep(700).then(() => page.screenshot({ path: join(folder, `${name}.png`) }));
    await scan(page, name);
  };
  return { ...shell, box, shop, region, settled, find, look };
}

/** Places good orders one after another until it is stopped, and gives their statuses. */
function steadyStream(shop) {
  let isOver = false;
  const statuses = (async () => {
    const all = [];
    for (; !isOver; await sleep(60)) all.push((await shop.order("HARBOUR").catch(() => ({}))).status);
    return all;
  })();
  return () => ((isOver = true), statuses);
}

test("a request fails, is traced, patched and replayed, and no other request is lost", async (t) => {
  const room = await openShop(t);
  const { page, shop, region, button, panel } = room;
  await page.getByText("No process is attached").waitFor();
  await room.look("empty");
  const agent = await support.runtimeAgent(room.box, [], { cwd: shop.folder, name: "Claude" });
  await agent.call("runtime_attach", { address: shop.address });
  await room.settled();
  const stopStream = steadyStream(shop);
  room.box.defer(stopStream);
  await page.locator(`[data-testid="vitals"][data-pulsing~="${PRICED}"]`).waitFor();

  assert.equal((await shop.order("harbour")).status, 500);
  await page.getByLabel("Failed only").check();
  const waterfall = page.getByRole("group", { name: "Waterfall" });
  await waterfall.getByText("reading 'percent'").waitFor();
  await region("Tactica")
    .getByRole("button", { name: /Manifest.*only in Tactica/ })
    .waitFor();
  await room.look("failing");
  await waterfall.getByRole("button", { name: /new Priced/ }).click();
  await region("Handler").getByText("COUPONS").waitFor();
  await panel.getByRole("button", { name: /^orders\.ts:\d+$/ }).waitFor();
  assert.equal((await agent.call("view_selection")).data.selection[0].text, PRICED);

  const { flows } = await agent.call("runtime_trace", { failedOnly: true });
  const { path } = flows[0].edges.findLast(({ status }) => status === "error");
  const { source } = await agent.call("runtime_type", { path });
  const body = source.replace("COUPONS[this.coupon]", "COUPONS[this.coupon.toUpperCase()] ?? { percent: 0 }");
  const reason = "A coupon typed in lower case is not found, and pricing then throws";
  const { proposalId } = await agent.call("runtime_patch", { path, body, reason });

  await room.approvable();
  await region("Source diff").getByText("toUpperCase").waitFor();
  assert.equal(await button(/in your editor/).count(), 0, "a handler is not a file");
  const stakes = region("What it touches");
  for (const fact of [shop.address, String(shop.pid), "main.js", "It can be undone."])
    await stakes.getByText(fact).first().waitFor();
  await room.look("review");
  assert.equal((await shop.order("harbour")).status, 500, "nothing has run yet");
  await room.approve.click();
  const { status, result } = await agent.call("review_wait", { proposalId });
  assert.deepEqual([status, result.result.depth], ["approved", 1]);
  assert.deepEqual(await shop.order("harbour"), { status: 200, total: 2160, berth: 2 });

  await region("Changed in flight")
    .getByRole("button", { name: /Order\.Priced.*patched/ })
    .click();
  await region("Patches").getByText("Patched by Claude").waitFor();
  await button("Copy diff").click();
  await room.toast("The diff is copied");
  assert.match(
    await page.evaluate(() => navigator.clipboard.readText()),
    /^--- a\/dist\/orders\.js[^]*\+.*toUpperCase/,
  );
  await room.look("patched");

  await button("Roll back").click();
  await region("Patches").waitFor({ state: "detached" });
  assert.equal((await shop.order("harbour")).status, 500);
  assert.equal((await agent.call("runtime_type", { path })).source, source);
  const statuses = await stopStream();
  assert.ok(statuses.length > 10 && statuses.every((own) => own === 200), String(statuses));
});

test("the person attaches, trusts an agent, undoes all, and sees what a restart lost", async (t) => {
  const room = await openShop(t, { colorScheme: "light", opensProject: false });
  const { page, shop, region, button } = room;
  await button("Attach to a Node app…").click();
  await page.getByLabel("Address").fill("nonsense");
  await button("Attach").click();
  await page.getByRole("alert").getByText("has no port").waitFor();
  await room.look("attach");
  await page.getByLabel("Address").fill(shop.address);
  await button("Attach").click();
  await room.settled();

  const agent = await support.runtimeAgent(room.box, [], { name: "<b>Claude</b>" });
  const { proposalId } = await agent.call("runtime_capture", { onThrow: true, match: "percent" });
  await region("What it touches").getByText("It cannot be undone.").waitFor();
  await button(/and trust for/).click();
  const { captureId } = (await agent.call("review_wait", { proposalId })).result;
  await shop.order("<img src=x>");
  assert.equal((await agent.call("runtime_captured", { captureId })).hits.length, 1);
  await button(/^Captures/).click();
  await page.getByRole("group", { name: "Variables" }).getByText('"<img src=x>"').waitFor();

  const patch = { path: "Customer.Guest", body: "function () { this.isGuest = false; }" };
  assert.equal((await agent.call("runtime_patch", patch)).result.depth, 1, "a trusted agent does not wait");
  await agent.call("runtime_define", { name: "Gift", parentPath: "Order", body: "function () {}" });
  await page.locator('[data-testid="vitals"][data-pulsing~="Order.Gift"]').waitFor();
  await region("Tactica")
    .getByRole("button", { name: /Order\.Gift.*not in Tactica/ })
    .waitFor();
  await room.look("trusted");

  await button("Undo all").click();
  await page.getByRole("dialog").getByText("1 type defined live").waitFor();
  await room.look("undo-all");
  await button("Undo 1 change").click();
  await room.toast("Undid 1 change");
  assert.deepEqual(await agent.must("ws_patched"), { patched: [] });

  await agent.call("runtime_patch", patch);
  await room.find("Customer.Guest");
  await region("Patches").getByText("Patched by <b>Claude</b>").waitFor();
  await page.keyboard.press("Escape");
  await button("End trust").click();
  await page.getByRole("group", { name: "Trust" }).waitFor({ state: "detached" });
  assert.equal((await agent.call("runtime_eval", { expression: "1" })).execution, "pending");
  await room.approvable();
  await page.keyboard.press("Escape");

  await shop.stop("SIGKILL");
  await page.getByText("The app has stopped").waitFor();
  await room.look("stopped");
  await shop.restart();
  await region("Lost at the restart").getByText("Customer.Guest").waitFor();
  await room.inbox.getByText("Stale").waitFor();
  await room.look("restarted");
});

test("an app without dive shows its counts, and is not searched for dive again", async (t) => {
  const box = await support.sandbox(t, { mod: null });
  const main = support.appScript(
    'const Tick = define("Tick", function () {}); setInterval(() => new Tick(), 20);',
  );
  const folder = await support.writeProject(box, { "main.js": main });
  const app = await support.startNode(box, join(folder, "main.js"));
  const { page, wire } = await openPage(
    box,
    await support.serve(box, [folder, "--attach", app.address]),
    "dark",
  );
  await page.getByText("has not loaded @mnemonica/dive").waitFor();
  await page.getByText(/1 type · [1-9]\d* constructions/).waitFor();
  const asked = (method) =>
    wire.sent.filter(({ request }) => request?.params.question?.method === method).length;
  const [edges, traffic] = [asked("edges"), asked("traffic")];
  await support.eventually("more constructions", () => asked("traffic") > traffic + 6);
  assert.ok(asked("edges") <= edges + 3);
});
