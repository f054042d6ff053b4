// An agent's work on a wiki, as the person sees and decides it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSound, page as pageText } from "../support/wiki.js";
import { scan } from "./page.js";
import { CONVOYS, NAVY, openWiki } from "./wiki-room.js";

const CARRIERS = "wiki/routes/carriers.md";

test("a request is commented on, revised and approved, and a reader sees the page", async (t) => {
  const room = await openWiki(t);
  const { page, diff, button } = room;
  const [writer, reader] = await Promise.all([room.agent(), room.agent("reader")]);
  const session = await writer.session("Add carriers", {
    [CARRIERS]: pageText("Carriers", "They sail in 1941."),
  });
  await session.replace(NAVY, "two old battleships", "three old battleships");
  room.wire.hold(({ request }) => request?.params.question?.method === "pageDiff");
  const proposalId = await session.request();

  await page.getByRole("status", { name: "Approval" }).getByText("Drawing…").waitFor();
  assert.ok(await room.approve.isDisabled(), "nothing is drawn yet");
  room.wire.release();
  await room.approvable();
  assert.deepEqual(await diff.locator("del").allTextContents(), ["two"]);
  assert.deepEqual(await diff.locator("ins").allTextContents(), ["three"]);
  assert.equal(await diff.getByText("Open questions").count(), 0);
  await diff.getByRole("button", { name: /unchanged blocks/ }).click();
  await diff.getByText("Open questions").waitFor();

  await diff
    .getByRole("article", { name: "Carriers" })
    .getByRole("button", { name: "Comment on line 10" })
    .click();
  await page.keyboard.type("Too late: say 1939.");
  await page.keyboard.press("Enter");
  await diff.getByText("Too late: say 1939.").waitFor();
  await button("Source").click();
  await room.region("Source diff").getByText("Too late: say 1939.").waitFor();
  await button("Rendered").click();
  await button("Request changes").click();
  await page.keyboard.press("Enter");
  await room.toast("Changes requested");
  const verdict = JSON.stringify(await writer.call("review_wait", { proposalId, timeoutSeconds: 30 }));
  for (const part of ["changes_requested", "Too late", CARRIERS, "They sail in 1941."])
    assert.ok(verdict.includes(part), verdict);

  await session.replace(CARRIERS, "1941", "1939");
  await session.request();
  await diff.getByText("They sail in 1939.").waitFor();
  await reader.refused("wiki_read", { path: CARRIERS });
  await room.approve.click();
  await room.toast("Published");
  assert.match(await reader.read(CARRIERS), /They sail in 1939/);
  await room.region("Pages").getByRole("button", { name: "Carriers" }).click();
  await room.reader.getByText("They sail in 1939.").waitFor();
  assertSound(room.folder);
});

test("an image whose description changed shows both descriptions", async (t) => {
  const room = await openWiki(t);
  const session = await (await room.agent()).session("Describe it better");
  await session.replace(NAVY, "The two branches", "Both branches");
  await session.request();
  await room.diff.locator("del").getByText("The two branches of the naval route").waitFor();
  await room.diff.locator("ins").getByText("Both branches of the naval route").waitFor();
});

test("a stale request is approved without the page that conflicts", async (t) => {
  const room = await openWiki(t);
  const [writer, publisher] = await Promise.all([room.agent(), room.agent("publisher")]);
  const session = await writer.session("Two pages", { [CARRIERS]: pageText("Carriers") });
  await session.replace(NAVY, "two old battleships", "three old battleships");
  await session.request();
  await room.approvable();

  const rival = await publisher.session("Count again");
  await rival.replace(NAVY, "two old battleships", "four old battleships");
  await rival.publish();
  await room.panel.getByText("Conflicts with stable").waitFor();
  assert.ok(await room.approve.isDisabled());
  await room.diff.locator("del", { hasText: "four" }).waitFor();
  assert.doesNotMatch(await room.page.locator("body").innerText(), /<<<<<<</);
  await room.panel.getByRole("checkbox", { name: /Include The navy/ }).uncheck();
  await room.diff.getByText("Left out").waitFor();
  await room.button("Approve 1 of 2").click();
  await room.toast("Published: added 1");
  assert.match(await writer.read(CARRIERS), /# Carriers/);
  assert.match(await writer.read(NAVY), /four old battleships/);
  assert.match(await session.read(NAVY), /three old battleships/);
});

test("a session is shown as it is written, and is put in the inbox or discarded", async (t) => {
  const room = await openWiki(t);
  const { diff, button } = room;
  const writer = await room.agent();
  const session = await writer.session("Write live");
  await room.region("In progress").getByText("Write live").click();
  await diff.getByText("Nothing written yet").waitFor();
  await session.write(CARRIERS, pageText("Carriers", "First words."));
  await diff.getByText("First words.").waitFor();
  await session.replace(CARRIERS, "First words.", "Later words.");
  await diff.getByText("Later words.").waitFor();
  await button("Put in the inbox").click();
  await room.inbox.getByText("Write live").waitFor();
  await room.approvable();

  await writer.session("A dead end", { "wiki/end.md": pageText("End") });
  await room.region("In progress").getByText("A dead end").click();
  await button("Discard").click();
  await room.page.getByRole("dialog").getByRole("button", { name: "Discard" }).click();
  await room.toast("Discarded");
  await room.region("In progress").getByText("A dead end").waitFor({ state: "detached" });
});

test("a direct publish appears live, and is rolled back", async (t) => {
  const room = await openWiki(t);
  const publisher = await room.agent("publisher");
  const original = await publisher.read(CONVOYS);
  await room.read("Convoys");
  await (
    await publisher.session("Shorten it", { [CONVOYS]: pageText("Convoys", "Ships in a row.") })
  ).publish();
  await room.reader.getByText("Ships in a row.").waitFor();
  await room.region("History").getByText("Shorten it").waitFor();
  await room.toast("publisher published: Shorten it");
  await room.button("Show").click();
  await room.diff.getByText("Ships in a row.").waitFor();
  await room.panel.getByRole("button", { name: "Roll back" }).click();
  await room.toast("Rolled back");
  assert.equal(await publisher.read(CONVOYS), original);
});

for (const colorScheme of ["dark", "light"]) {
  test(`axe finds nothing serious in a wiki in the ${colorScheme} theme`, async (t) => {
    const room = await openWiki(t, { colorScheme });
    const { page } = room;
    await scan(page, "a page");
    const session = await (
      await room.agent()
    ).session("Everything", {
      [CARRIERS]: pageText(
        "Carriers",
        "> [!WARNING]\n> See [[nowhere]] and `code`.[^1]\n\n- [ ] Sail\n\n[^1]: A note.",
      ),
    });
    await session.replace(NAVY, "| Raiders | 5 | 315 | A blockade |", "| Raiders | 5 | 280 | [[convoys]] |");
    await session.replace(NAVY, "- [ ] Give the fleet", "- [x] Give the fleet");
    await session.request();
    await room.approvable();
    const screens = [
      ["the diff", [], room.diff],
      ["the editor", ["Escape", "e"], room.region("Preview").getByRole("heading").first()],
      ["the search", ["Escape", "/", ..."fleet"], page.locator("[role=option] mark").first()],
      ["the remote", ["Escape", "g"], page.getByRole("dialog", { name: "Git remote" })],
    ];
    for (const [screen, keys, sign] of screens) {
      for (const key of keys) await page.keyboard.press(key);
      await sign.waitFor();
      await scan(page, screen);
    }
  });
}
