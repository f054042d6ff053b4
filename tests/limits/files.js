// A mod's files, and the game's log.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { modder, stdioAgent } from "../support/index.js";
import {
  a,
  addWindow,
  bitmap,
  coinTosses,
  countOf,
  findings,
  joined,
  MIB,
  modOf,
  refusal,
  SLOW_PATTERN,
  WINDOW,
  writeSparse,
} from "./inputs.js";

const LOG = "logs/error.log";
const ICON = "iconType = { name = picture spriteType = GFX_picture }";

/** The header of a DDS in DXT1, which takes half a byte a pixel. */
function ddsHeader(width, height) {
  const header = Buffer.alloc(128);
  header.write("DDS ");
  header.write("DXT1", 84);
  for (const [at, value] of [
    [4, 124],
    [8, 0x1007],
    [12, height],
    [16, width],
    [76, 32],
    [80, 4],
    [108, 0x1000],
  ])
    header.writeUInt32LE(value, at);
  return header;
}

/** Draws a window that shows a texture of this size, and gives what is said of it. */
async function drawTexture(t, width, height, size = 128 + Math.ceil(width / 4) * height * 2) {
  const sprite = "spriteTypes = { spriteType = { name = GFX_picture texturefile = gfx/picture.dds } }";
  const box = await modOf(t, { "interface/picture.gfx": sprite });
  writeSparse(box.mod, "gfx/picture.dds", size, ddsHeader(width, height));
  addWindow(box, ICON);
  const agent = await stdioAgent(box);
  const { diagnostics = [] } = await agent.call("hoi4_gui_render", { windowName: WINDOW, variant: "full" });
  return diagnostics
    .filter(({ code }) => code.includes("TEXTURE"))
    .map(({ message }) => message)
    .join("\n");
}

/** Changes one line of a file of 64 MiB, and then tries to make it a byte longer. */
async function editLargest(t, path, start, line) {
  const body = (start + joined(Math.floor((64 * MIB - 64) / line(0).length), line)).padEnd(64 * MIB - 8);
  const text = `${body.slice(0, 64 * MIB - 8 - (Buffer.byteLength(start) - start.length))}\n#first\n`;
  const box = await modOf(t, { [path]: text });
  const agent = await stdioAgent(box, ["--policy", "autonomous"]);
  const replacing = (find, replace) => ({ edits: [{ op: "replace", path, find, replace }] });
  await agent.call("hoi4_source_edit", replacing("#first", "#later"));
  assert.match(
    await refusal(agent, "hoi4_source_edit", replacing("#later", "#longer")),
    /over 64 MiB. Split it/,
  );
  assert.ok(readFileSync(join(box.mod, path), "utf8") === text.replace("#first", "#later"));
}

const numbered = (index) => String(index).padStart(8, "0");
const inLetters = (index) => numbered(index).replace(/\d/g, (digit) => "abcdefghij"[digit]);
const logged = (message) => `[10:00:00][no_game_date][effect.cpp:402]: ${message}\r\n`;

/** `write` fills the log, whose path it is given. */
async function readLog(t, write) {
  const box = await modOf(t, { "events/a.txt": "a = b\n" });
  box.env.HOI4_USER_ROOT = join(box.folder, "game user");
  modder.write(box.env.HOI4_USER_ROOT, LOG, "");
  write(join(box.env.HOI4_USER_ROOT, LOG));
  return (await (await stdioAgent(box)).call("hoi4_game_log")).data;
}

export const quick = {
  async "a file past a limit is named, and costs only itself"(t) {
    const nested = (depth) => `\n${"a = { ".repeat(depth)}${"}".repeat(depth)}`;
    const box = await modOf(t, {
      "events/deep.txt": nested(256),
      "events/deeper.txt": nested(257),
      "map/provinces.bmp": bitmap(16_385, 1),
      "map/rivers.bmp": bitmap(16_384, 4097),
      "map/terrain.bmp": "",
    });
    writeSparse(box.mod, "events/huge.txt", 64 * MIB + 1);
    const expected = [
      /^mod:events\/deeper.txt:2 .*more than 256 deep.*Look for missing/,
      /^mod:events\/huge.txt:1 .*over 64 MiB.*Split/,
      /^mod:map\/provinces.bmp:1 .*claims 16385x1 pixels, and at most 16384 a side/,
      /^mod:map\/rivers.bmp:1 .*claims 16384x4097 pixels.* 67108864 in all/,
      /^mod:map\/terrain.bmp:1 .*is not a BMP. Save it/,
    ];
    const found = (await findings(box)).sort();
    assert.equal(found.length, expected.length, found.join("\n"));
    expected.forEach((finding, index) => assert.match(found[index], finding));
  },

  async "a read of 4 MiB"(t) {
    const agent = await stdioAgent(await modOf(t, { "events/long.txt": `#${a(4 * MIB - 2)}\n#\n` }));
    await agent.call("hoi4_source_read", { path: "events/long.txt", endLine: 1 });
    assert.match(
      await refusal(agent, "hoi4_source_read", { path: "events/long.txt" }),
      /over 4 MiB of events\/long.txt.*Give startLine and endLine/,
    );
  },

  async "an image of 16,384 px a side"(t) {
    assert.equal(await drawTexture(t, 16_384, 4), "");
    assert.match(await drawTexture(t, 16_385, 4), /picture.dds.*16385x4, and a side may be at most 16384/);
  },

  async "a file over 512 MiB"(t) {
    assert.match(await drawTexture(t, 4, 4, 512 * MIB + 1), /picture.dds.*over 512 MiB/);
  },

  async "1,000 faults of syntax, and 200 unreadable rows"(t) {
    const found = await findings(
      await modOf(t, {
        "events/a.txt": "}\n".repeat(1001),
        "map/provinces.bmp": bitmap(256, 256, () => 1),
        "map/definition.csv": `0;0;0;0;land;false;unknown;0\n1;0;0;1;sea;false;ocean;0\n${"x\n".repeat(201)}`,
      }),
    );
    assert.deepEqual(
      [countOf(found, /^mod:events/), countOf(found, /^mod:map\/definition.csv:(?![12] )/)],
      [1000, 200],
    );
  },

  async "1,000 messages of the log that differ in their numbers"(t) {
    const flood = joined(1001, (index) => logged(`Flood ${index}`));
    const { otherCount, leftOut } = await readLog(t, (log) => appendFileSync(log, flood + logged("Other")));
    assert.deepEqual([otherCount, leftOut], [1001, 1]);
  },
};

export const heavy = {
  "an edit in a script of 64 MiB": (t) =>
    editLargest(
      t,
      "events/a.txt",
      "",
      (index) => `e${numbered(index)} = {\n\tid = 1\n\tif = { a = yes }\n}\n`,
    ),

  "an edit in localisation of 64 MiB": (t) =>
    editLargest(
      t,
      "localisation/english/a_l_english.yml",
      "\uFEFFl_english:\n",
      (index) => ` K${numbered(index)}:0 "A few words"\n`,
    ),

  "an edit in 64 MiB of one-letter lines": (t) => editLargest(t, "events/a.txt", "", () => "a\n"),

  async "40 s for a search"(t) {
    const agent = await stdioAgent(await modOf(t, { "events/a.txt": coinTosses(8 * MIB) }));
    const message = await refusal(agent, "hoi4_source_search", { query: SLOW_PATTERN, regex: true });
    assert.match(message, /over 40 s, and was stopped at mod:events\/a.txt. Give a path/);
  },

  async "a file of 512 MiB"(t) {
    assert.equal(await drawTexture(t, 4, 4, 512 * MIB), "");
  },

  async "an image of 16,384 px on both sides"(t) {
    assert.equal(await drawTexture(t, 16_384, 16_384), "");
  },

  async "50,000 messages of the log"(t) {
    const lines = joined(50_001, (index) => logged(`events/a.txt:1: ${inLetters(index)}`));
    assert.equal((await readLog(t, (log) => appendFileSync(log, lines))).leftOut, 1);
  },

  async "32 MiB of messages, in a log of 1 GiB"(t) {
    const { otherCount, leftOut } = await readLog(t, (log) => {
      for (let part = 0; part < 1024; part++)
        appendFileSync(
          log,
          joined(1024, (index) => logged(inLetters(part * 1024 + index).padEnd(1024, "x"))),
        );
    });
    assert.deepEqual([otherCount, leftOut], [32 << 10, MIB - (32 << 10)]);
  },

  async "a log of one line of 4 GiB"(t) {
    const { otherCount } = await readLog(t, (log) => {
      writeSparse(log, "", 4096 * MIB, logged("First").trim());
      appendFileSync(log, `\r\n${logged("Last")}`);
    });
    assert.equal(otherCount, 2);
  },
};
