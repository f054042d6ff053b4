// How much one call may ask for: each limit is allowed, and one more is refused with a remedy.

import assert from "node:assert/strict";
import { sandbox, stdioAgent, valdora } from "../support/index.js";
import { a, addWindow, BUTTON, clicking, times, WINDOW } from "./inputs.js";

const rewrite = (tool, args) => [tool, { dryRun: true, ...args }];
const edits = (list) => rewrite("hoi4_focus_rewrite", { treeId: valdora.TREE, edits: list });
const shown = (args) => ["hoi4_gui_inspect", { windowName: WINDOW, ...args }];
const changed = (args) => rewrite("hoi4_gui_rewrite", { windowName: WINDOW, ...args });
const operations = (list) => rewrite("hoi4_map_rewrite", { operations: list });
const nudge = { op: "move", element: "go", dx: 1 };
const chain = (index) => ({ id: `OAK_${index}`, prerequisites: index ? [[`OAK_${index - 1}`]] : [] });
const cut = (count) => times(count, (index) => ({ x: 649, y: 240 + (30 * index) / count }));

/** @type {[string, number, (count: number) => any[], RegExp, "heavy"?][]} */
const LIMITS = [
  [
    "a reason",
    8000,
    (count) => rewrite("hoi4_focus_rewrite", { ...valdora.MOVE, reason: a(count) }),
    /reason is over 8000 characters. Shorten it/,
  ],
  [
    "a description",
    32 << 10,
    (count) => edits([{ op: "setText", id: valdora.FOCUS, description: a(count) }]),
    /VAL_valdora_stands_desc is over 32768 bytes. Shorten it/,
  ],
  [
    "focus edits",
    10_000,
    (count) => edits(times(count, () => valdora.MOVE.edits[0])),
    /Give from 1 to 10000 edits in one call. This one comes to 10001/,
  ],
  [
    "rows of a plan",
    256,
    (count) =>
      rewrite("hoi4_focus_rewrite", {
        createIfMissing: true,
        plan: { id: "oak", countryAssignment: { countryTags: ["OAK"] }, focuses: times(count, chain) },
      }),
    /256 rows. Split it/,
  ],
  ["clicks", 200, (count) => shown({ clicks: times(count, () => "go") }), /at most 200 clicks/],
  [
    "resolutions",
    16,
    (count) => [
      "hoi4_gui_render",
      { windowName: WINDOW, resolutions: times(count, (index) => ({ width: 1280 + index, height: 720 })) },
    ],
    /16 resolutions/,
  ],
  [
    "replacements",
    1000,
    (count) =>
      rewrite("hoi4_source_edit", {
        edits: [
          { op: "create", path: "events/a.txt", text: "#<0>" },
          ...times(count, (index) => ({
            op: "replace",
            path: "events/a.txt",
            find: `<${index}>`,
            replace: `<${index + 1}>`,
          })),
        ],
      }),
    /at most 1000 `replace` edits. Send these 1001 in parts/,
  ],
  [
    "renames",
    1000,
    (count) =>
      edits(
        times(count, (index) => ({
          op: "rename",
          id: index ? `VAL_${index}` : valdora.FOCUS,
          to: `VAL_${index + 1}`,
        })),
      ),
    /at most 1000 `rename` edits/,
    "heavy",
  ],
  [
    "related scenarios",
    32,
    (count) => shown({ relatedScenarios: times(count, (index) => ({ id: `s${index}` })) }),
    /at most 32 related scenarios/,
  ],
  ["edits of a window", 1000, (count) => changed({ edits: times(count, () => nudge) }), /at most 1000 edits/],
  [
    "additional files",
    31,
    (count) =>
      changed({
        edits: [nudge],
        additionalFiles: times(count, (index) => ({ relativePath: `interface/${index}.gfx`, source: "#" })),
      }),
    /31 additional files/,
  ],
  [
    "ids of the map",
    1000,
    (count) => ["hoi4_map_inspect", { provinceIds: times(count, (index) => index) }],
    /at most 1000 ids/,
  ],
  [
    "coordinates",
    100,
    (count) => ["hoi4_map_inspect", { coordinates: times(count, (x) => ({ kind: "pixel", x, y: 9 })) }],
    /100 coordinates/,
  ],
  [
    "operations",
    100,
    (count) =>
      operations(times(count, (manpower) => ({ kind: "update_state", stateId: 1, changes: { manpower } }))),
    /from 1 to 100 operations/,
  ],
  [
    "points of a cut",
    4096,
    (count) =>
      operations([
        { kind: "split_province", sourceProvinceId: 256, geometry: { kind: "line", points: cut(count) } },
      ]),
    /Give from 2 to 4096 points/,
  ],
  [
    "provinces of a railway",
    1000,
    (count) =>
      operations([{ kind: "add_railway", provinces: times(count, (index) => [256, 259][index % 2]) }]),
    /from 2 to 1000 provinces/,
  ],
];

const trialsOf = (limits) =>
  Object.fromEntries(
    limits.map(([name, limit, call, refusal]) => [
      `${name}: ${limit}`,
      async (t) => {
        const box = await sandbox(t);
        addWindow(box, BUTTON, clicking("add_to_variable = { n = 1 }"));
        const agent = await stdioAgent(box);
        await agent.call(...call(limit));
        assert.match((await agent.attempt(...call(limit + 1))).blockers[0].message, refusal);
      },
    ]),
  );

export const quick = trialsOf(LIMITS.filter((limit) => !limit[4]));
export const heavy = trialsOf(LIMITS.filter((limit) => limit[4]));
