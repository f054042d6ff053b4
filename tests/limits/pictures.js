import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { run, sandbox, stdioAgent } from "../support/index.js";
import { addWindow, bitmap, BUTTON, modOf, refusal, WINDOW } from "./inputs.js";

const TOO_LARGE = /Give a (smaller )?scale/;

/** Two focuses, so many columns to each side and rows apart. */
const treeOf = (t, x, y) =>
  modOf(t, {
    "common/national_focus/oak.txt": `focus_tree = { id = oak focus = { id = a x = -${x} y = 0 } focus = { id = b x = ${x} y = ${y} } }`,
  });

/** The whole screen, four times as large. */
const screen = (width, height) => ({
  windowName: WINDOW,
  variant: "full",
  scenario: { resolution: { width, height } },
  scale: 4,
  inline: false,
});

export const quick = {
  async "one that is too large"(t) {
    const box = await sandbox(t);
    addWindow(box, BUTTON);
    const agent = await stdioAgent(box);
    for (const [tool, args] of [
      ["hoi4_focus_render", { treeId: "meridia_focus", scale: 4 }],
      ["hoi4_map_render", { scale: 16 }],
      ["hoi4_gui_render", screen(2049, 1000)],
      ["hoi4_gui_render", screen(2048, 1537)],
    ])
      assert.match(await refusal(agent, tool, args), TOO_LARGE);
  },
};

export const heavy = {
  async "the map at 16,384 px and 48 Mi pixels"(t) {
    const draw = async (height, scale) => {
      const box = await modOf(t, {
        "map/provinces.bmp": bitmap(4096, height, (x, y) => 1 + (x >> 6) + 64 * (y >> 6)),
      });
      return (await stdioAgent(box)).attempt("hoi4_map_render", { scale, inline: false });
    };
    const { data, summary } = await draw(768, 4);
    assert.deepEqual([data?.width, data?.height], [16_384, 3072], summary);
    assert.match((await draw(769, 4)).summary, TOO_LARGE);
    assert.match((await draw(256, 4.001)).summary, TOO_LARGE);
  },

  async "a tree at 16,384 px"(t) {
    const agent = await stdioAgent(await treeOf(t, 50, 12));
    const at = (scale) => ({ treeId: "oak", scale, inline: false });
    const widthAt = async (scale) =>
      Number(/would be (\d+)x/.exec(await refusal(agent, "hoi4_focus_render", at(scale)))[1]);
    const [narrow, wide] = [await widthAt(2), await widthAt(4)];
    const atWidth = (width) => at(2 + (2 * (width - narrow)) / (wide - narrow));
    assert.ok((await agent.call("hoi4_focus_render", atWidth(16_380))).data.width > 16_370);
    assert.match(await refusal(agent, "hoi4_focus_render", atWidth(16_390)), TOO_LARGE);
  },

  async "a window at 8,192 px"(t) {
    const box = await modOf(t);
    addWindow(box, BUTTON);
    const agent = await stdioAgent(box);
    const { width, height } = (await agent.call("hoi4_gui_render", screen(2048, 1536))).data;
    assert.deepEqual([width, height], [8192, 6144]);
  },

  async "sandtable render at 1,000,000 px"(t) {
    const box = await treeOf(t, 10_000, 0);
    const file = join(box.folder, "wide.png");
    const draw = (scale) => run(box, ["render", box.mod, "--tree", "oak", "--scale", `${scale}`, "-o", file]);
    const doubled = Number(/would be (\d+) x/.exec((await draw(2)).stderr)[1]);
    assert.match((await draw(2_000_010 / doubled)).stderr, /a side may have 1000000. Give a smaller scale/);
    const { code, stderr } = await draw(1_999_990 / doubled);
    assert.equal(code, 0, stderr);
    assert.ok(readFileSync(file).readUInt32BE(16) > 999_990);
  },
};
