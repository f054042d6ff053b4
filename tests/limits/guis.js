// Windows and script that are stopped or cut.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { modder, sandbox, stdioAgent } from "../support/index.js";
import { a, addWindow, BUTTON, clicking, findings, joined, modOf, refusal, times, WINDOW } from "./inputs.js";

const GRID =
  "gridBoxType = { name = list size = { x = 80 y = 80 } slotsize = { width = 1 height = 1 } max_slots_horizontal = 100 }";
const LISTING = "dynamic_lists = { list = { array = rows entry_container = row } }";
const STOPS = /^GUI_(SCRIPT_(LIMIT|LOOP|CYCLE)|LIST_LIMIT|PARENT_CYCLE)$/;

/** Draws the window that `build` adds, and gives the findings that say what was stopped. */
async function stops(t, build, scenario = {}) {
  const box = await modOf(t);
  build(box);
  const agent = await stdioAgent(box);
  const { diagnostics = [] } = await agent.call("hoi4_gui_render", { windowName: WINDOW, scenario });
  return diagnostics
    .filter(({ code }) => STOPS.test(code))
    .map(({ message }) => message)
    .join("\n");
}

const afterClick = (t, effect, effects = "") =>
  stops(
    t,
    (box) => {
      addWindow(box, BUTTON, clicking(effect));
      modder.write(box.mod, "common/scripted_effects/trial.txt", effects);
    },
    { clicks: ["go"] },
  );

const withRows = (t, rows, elements) =>
  stops(t, (box) => addWindow(box, GRID, LISTING, `containerWindowType = { name = row ${elements} }`), {
    effects: `resize_array = { array = rows size = ${rows} }`,
  });

export const quick = {
  async "a loop of 1,000 turns"(t) {
    const loop = (end) => `for_loop_effect = { end = ${end} add_to_variable = { n = 1 } }`;
    assert.equal(await afterClick(t, loop(1000)), "");
    assert.match(await afterClick(t, loop(1001)), /go_click has a loop that goes on past 1000 turns/);
  },

  async "3,000,000 steps"(t) {
    const box = await modOf(t);
    const endless = (body) => `while_loop_effect = { ${body} }`;
    addWindow(box, BUTTON, clicking(endless(endless(endless("")))));
    const stopped = (await findings(box)).filter((finding) => finding.includes("go_click"));
    assert.equal(stopped.length, 2, stopped.join("\n"));
    assert.match(stopped.join("\n"), /trial.txt:1 go_click takes over 3000000 steps.*Look for a loop/);
  },

  async "120 levels of script"(t) {
    const chain = (length) => joined(length, (level) => `e${level} = { e${level + 1} = yes }\n`);
    assert.equal(await afterClick(t, "e0 = yes", chain(119)), "");
    assert.match(await afterClick(t, "e0 = yes", chain(120)), /120/);
  },

  async "an array of 100,000 items"(t) {
    const resize = (size) => `resize_array = { array = a size = ${size} }`;
    assert.equal(await afterClick(t, resize(100_000)), "");
    assert.match(await afterClick(t, resize(100_001)), /100000/);
  },

  async "elements nested 128 deep"(t) {
    const nested = (depth) => (box) =>
      addWindow(
        box,
        joined(depth, (level) => `containerWindowType = { name = c${level} `) + "}".repeat(depth),
      );
    assert.equal(await stops(t, nested(128)), "");
    assert.match(await stops(t, nested(129)), /lies within over 128 elements/);
  },

  async "a text of 16 KiB"(t) {
    const box = await sandbox(t);
    const label = (name, text) =>
      `instantTextBoxType = { name = ${name} font = meridia_text_13 text = ${text} }`;
    addWindow(box, label("whole", "WHOLE") + label("cut", "CUT"));
    const texts = `\uFEFFl_english:\n WHOLE: "${a(16 << 10)}"\n CUT: "${a(1 << 20)}"\n`;
    modder.write(box.mod, "localisation/english/trial_l_english.yml", texts);
    const agent = await stdioAgent(box);
    await agent.call("hoi4_gui_render", { windowName: WINDOW });
    const { records } = (await agent.call("hoi4_gui_inspect", { windowName: WINDOW })).data;
    const [whole, cut] = ["whole", "cut"].map((name) => records.find(({ id }) => id === name).rect);
    assert.ok(whole[2] > 16 << 10);
    assert.deepEqual(cut, whole);
  },

  async "2 MiB of text in a window"(t) {
    const hinted = BUTTON.replace("name = go", `name = go pdx_tooltip = ${a(16 << 10)}`);
    assert.equal(await withRows(t, 128, hinted), "");
    assert.match(
      await withRows(t, 129, hinted),
      /over 2 MiB of text, and the rest is not drawn. Shorten its lists/,
    );
  },

  async "1,000 patches"(t) {
    const source = `guiTypes = { containerWindowType = { name = ${WINDOW} ${joined(1001, (icon) => `iconType = { name = i${icon} frame = 1 } `)} } }`;
    const agent = await stdioAgent(await modOf(t, { "interface/trial.gui": source }));
    const patches = [...source.matchAll(/1(?= })/g)].map(({ index }) => ({
      start: index,
      end: index + 1,
      expectedText: "1",
      text: "2",
    }));
    const patching = (count) => ({
      windowName: WINDOW,
      relativePath: "interface/trial.gui",
      expectedSourceHash: createHash("sha256").update(source).digest("hex"),
      patches: patches.slice(0, count),
    });
    assert.match(await refusal(agent, "hoi4_gui_rewrite", patching(1001)), /at most 1000 edits or patches/);
    await agent.call("hoi4_gui_rewrite", patching(1000));
  },

  async "120 clicks to find a gallery's tabs"(t) {
    const tabsAfter = async (idle) => {
      const box = await modOf(t);
      const page =
        "containerWindowType = { name = page size = { x = 9 y = 9 } instantTextBoxType = { name = text text = Page } }";
      addWindow(
        box,
        joined(idle, (index) => BUTTON.replace("go", `idle${index}`)) + BUTTON + page,
        `effects = { ${joined(idle, (index) => `idle${index}_click = { set_variable = { n = 1 } } `)} go_click = { set_variable = { tab = 1 } } }
         triggers = { page_visible = { check_variable = { tab = 1 } } }`,
      );
      const { data } = await (
        await stdioAgent(box)
      ).call("hoi4_gui_render", { windowName: WINDOW, gallery: true });
      return data.sheet.filter(({ clicks }) => clicks.includes("go")).length;
    };
    assert.deepEqual([await tabsAfter(119), await tabsAfter(120)], [1, 0]);
  },

  async "16 tabs in a gallery"(t) {
    const box = await modOf(t);
    const each = (make) => joined(18, make);
    addWindow(
      box,
      each(
        (tab) => `buttonType = { name = tab${tab} position = { x = ${tab * 5} y = 0 } size = { x = 4 y = 4 } }
        containerWindowType = { name = page${tab} position = { x = 0 y = 10 } size = { x = 80 y = 70 }
          instantTextBoxType = { name = text${tab} text = "Page ${tab}" } }`,
      ),
      `effects = { ${each((tab) => `tab${tab}_click = { set_variable = { tab = ${tab} } } `)} }
       triggers = { ${each((tab) => `page${tab}_visible = { check_variable = { tab = ${tab} } } `)} }`,
    );
    const { data } = await (
      await stdioAgent(box)
    ).call("hoi4_gui_render", { windowName: WINDOW, gallery: true });
    assert.equal(data.sheet.filter(({ clicks }) => clicks.length > 0).length, 16);
  },
};

export const heavy = {
  async "a list of 10,000 rows"(t) {
    assert.equal(await withRows(t, 10_000, BUTTON), "");
    assert.match(
      await withRows(t, 10_001, BUTTON),
      /list has 10001 rows, and only 10000 are drawn. Show fewer/,
    );
  },

  async "60,000 elements"(t) {
    const buttons = (count) => (box) =>
      addWindow(box, times(count - 1, (index) => BUTTON.replace("go", `go${index}`)).join("\n"));
    assert.equal(await stops(t, buttons(60_000)), "");
    assert.match(await stops(t, buttons(60_001)), /over 60000 elements, and the rest is not drawn/);
  },

  async "10,000 rows, each with a text of 16 KiB"(t) {
    const text = `instantTextBoxType = { name = words maxWidth = 80 text = "${"word ".repeat(3276)}[?i]" }`;
    assert.match(await withRows(t, 10_000, text), /over 2 MiB of text, and the rest is not drawn/);
  },
};
