import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../support/index.js";
import { openMap } from "./map-room.js";

test("a proposal's pixels and owners show in each view, and its ticked part is written", async (t) => {
  const room = await openMap(t);
  const { page, panel } = room;
  const world = await room.camera();
  const { centre } = await room.record("province:259");
  const gullCoast = (await room.record("state:6")).provinces[0];
  const points = [-20, 20].map((down) => ({ x: centre.x, y: centre.y + down }));
  const agent = await room.agent();
  const { data } = await agent.call("hoi4_map_rewrite", {
    reason: "Cede the Gull Coast",
    operations: [
      { kind: "update_state", stateId: 6, changes: { owner: "VAL" } },
      { kind: "split_province", sourceProvinceId: 259, geometry: { kind: "line", points } },
    ],
  });
  await room.approvable();
  assert.notEqual(await room.camera(), world);

  const coast = await room.middleOf(gullCoast);
  const after = await room.patch(coast);
  await page.keyboard.press("b");
  const before = await room.patch(coast);
  assert.notDeepEqual(before, after);
  await page.keyboard.press("2");
  await page.getByRole("slider").press("End");
  assert.deepEqual(await room.patch(coast), before);
  await page.getByRole("slider").press("Home");
  assert.deepEqual(await room.patch(coast), after);

  await page.keyboard.press("1");
  const all = await room.camera();
  await panel.getByRole("button", { name: /new land province 787/ }).click();
  await room.settled();
  assert.notEqual(await room.camera(), all);
  await room.button("2 more in the source").click();
  await page.getByText(/^\d+ pixels went to another province/).waitFor();
  assert.deepEqual(room.changedFiles(), []);

  await panel.getByRole("checkbox", { name: /new land province 787/ }).uncheck();
  await room.approvable();
  await room.approve.click();
  assert.equal((await agent.verdict(data.proposalId)).status, "partly_approved");
  assert.deepEqual(room.changedFiles(), ["history/states/6-Gull Coast.txt"]);
});

test("a change is framed clear of the legend and the minimap, which fades when it covers one", async (t) => {
  const room = await openMap(t);
  const { page, viewport } = room;
  const agent = await room.agent();
  const operations = [{ kind: "update_state", stateId: 6, changes: { manpower: 1000 } }];
  await agent.call("hoi4_map_rewrite", { operations });
  await room.approvable();

  const minimap = page.getByTestId("minimap");
  const opacity = () => minimap.evaluate((element) => Number(getComputedStyle(element).opacity));
  const [canvas, box] = [await viewport.boundingBox(), await minimap.boundingBox()];
  const corner = { x: box.x - canvas.x, y: box.y - canvas.y };
  const { provinces } = await room.record("state:6");
  for (const province of provinces) {
    const { x, y } = await room.middleOf(province);
    assert.ok(y < corner.y && x < canvas.width - 180, `province ${province} lies at ${x}, ${y}`);
  }
  assert.equal(await opacity(), 1);

  const middle = await room.onCanvas(room.centreOf("state:6"));
  const from = { x: 20, y: 100 };
  await room.drag(from, {
    x: from.x + corner.x + box.width / 2 - middle.x,
    y: from.y + corner.y + box.height / 2 - middle.y,
  });
  await eventually("a faint minimap", async () => (await opacity()) < 0.2);
  await minimap.hover();
  await eventually("a clear minimap", async () => (await opacity()) === 1);
});
