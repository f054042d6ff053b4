import assert from "node:assert/strict";
import { modder, pageSocket, sandbox, serve, stdioAgent } from "../support/index.js";
import { bitmap, countOf, findings, joined, modOf } from "./inputs.js";

const definitions = (count) =>
  joined(count + 1, (id) => `${id};${id >> 16};${(id >> 8) & 255};${id & 255};sea;false;ocean;0\n`);

/** Its provinces are the colours from 1 to `count`. */
const mapOf = (t, picture, count) =>
  modOf(t, { "map/provinces.bmp": picture, "map/definition.csv": definitions(count) });

/** Checks and draws the map, and gives the finding that refuses its bitmap. */
async function refusalOf(t, picture, count) {
  const box = await mapOf(t, picture, count);
  const refused = (await findings(box)).find((finding) =>
    /claims \d|has over \d+ colours|changes colour over/.test(finding),
  );
  if (!refused) await (await stdioAgent(box)).call("hoi4_map_render", { layer: "province" });
  return refused;
}

export const quick = {
  async "a split of a province of 1,000,000 pixels"(t) {
    const split = async (pixels) => {
      const isWithin = (x, y) => x > 0 && x <= 1000 && y * 1000 + x <= pixels;
      const agent = await stdioAgent(
        await mapOf(
          t,
          bitmap(2048, 1024, (x, y) => (isWithin(x, y) ? 1 : 2)),
          2,
        ),
      );
      const geometry = {
        kind: "line",
        points: [
          { x: 500, y: 0 },
          { x: 500, y: 1024 },
        ],
      };
      const operations = [{ kind: "split_province", sourceProvinceId: 1, geometry }];
      return (await agent.attempt("hoi4_map_rewrite", { operations, dryRun: true })).summary;
    };
    // It is cut, and the half is then judged as any province is.
    assert.match(await split(1_000_000), /Province 3 spans 499x1000 pixels/);
    assert.match(await split(1_000_001), /over 1000000 pixels. Divide it in a paint program/);
  },
};

export const heavy = {
  async "a bitmap of 16,384 px and 64 Mi pixels"(t) {
    const bricks = (x, y) => 1 + (((x + (y & 64) / 2) >> 6) & 255) + 256 * (y >> 6);
    assert.equal(await refusalOf(t, bitmap(16_384, 4096, bricks), 16_384), undefined);
  },

  async "65,535 colours"(t) {
    const of = (colours) => bitmap(2048, 2048, (x, y) => Math.min(colours, 1 + (x >> 3) + 256 * (y >> 3)));
    assert.equal(await refusalOf(t, of(65_535), 65_535), undefined);
    assert.match(await refusalOf(t, of(65_536), 65_536), /provinces.bmp.*has over 65535 colours/);
  },

  async "8,000,000 changes of colour"(t) {
    const dithered = (height) => bitmap(4000, height, (x, y) => 1 + ((x + 2 * y) % 5));
    assert.equal(await refusalOf(t, dithered(2000), 5), undefined);
    assert.match(await refusalOf(t, dithered(2001), 5), /provinces.bmp.*changes colour over 8000000 times/);
  },

  async "8,000,000 changes among 65,535 colours"(t) {
    const noise = (x, y) => 1 + (((Math.imul(x * 4001 + y, 0x9e3779b1) >>> 7) * (x + y + 1)) % 65_535);
    assert.equal(await refusalOf(t, bitmap(4000, 2000, noise), 65_535), undefined);
  },

  async "100,000 findings of one code"(t) {
    const box = await sandbox(t);
    modder.write(box.mod, "map/railways.txt", "1 2 0 0\n".repeat(50_001));
    const found = await findings(box);
    assert.equal(countOf(found, /No more than these 100000 of its kind/), 1);
    const page = await pageSocket(box, (await serve(box, [box.mod])).uiUrl);
    const shown = await box.timed(page.about("findings", { snapshot: null, view: "map:world" }));
    assert.equal(shown.filter(({ code }) => code === "MAP_RAILWAY_PROVINCE_INVALID").length, 3000);
  },
};
