// Defining, constructing, patching and evaluating in a running process.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { appScript, attachedApp, runtimeAgent } from "../support/index.js";

const MAIN = appScript(`
const RATE = 2;
const Order = define("Order", function (data) {
  this.net = data.net;
});
const Taxed = Order.define("Taxed", function () {
  this.gross = this.net * RATE;
});
Taxed.define("Paid", async function (by) {
  await new Promise((done) => setTimeout(done, 5));
  this.by = by;
  return this;
});
const Box = define("Box", class { #size = 1; size() { return this.#size; } });
globalThis.held = { Order, Taxed, Box, early: new Order({ net: 5 }), box: new Box() };
`);
const GROSS = "new held.early.Taxed().gross";
const grossOf = (expression) => `function () { this.gross = ${expression}; }`;

test("types are changed in flight", async (t) => {
  const { box, folder, app, agent } = await attachedApp(t, { "main.js": MAIN });
  const { must, refusal, value } = agent;

  await t.test("define, instantiate through a chain, and swap", async () => {
    const defined = await must("ws_define", {
      name: "Gift",
      parentPath: "Order",
      body: "function (a) { this.note = a; }",
    });
    assert.deepEqual(defined, { path: "Order.Gift", shimmed: true, constructor: "function" });
    const made = () =>
      must("ws_instantiate", { path: "Order.Gift", args: ["hi"], chainArgs: { Order: [{ net: 1 }] } });
    assert.deepEqual((await made()).instance, {
      chain: ["Mnemonica", "Order", "Gift"],
      props: { net: 1, note: "hi" },
    });
    await value("void (held.Gift = mnemonica.lookup('Order.Gift'), held.gift = new held.early.Gift('old'))");
    const swapped = await must("ws_swap", {
      path: "Order.Gift",
      body: "function (a) { this.note = a + '!'; }",
    });
    assert.deepEqual(swapped, { path: "Order.Gift", swaps: 1 });
    assert.equal((await made()).instance.props.note, "hi!");
    const kept = "[held.Gift === mnemonica.lookup('Order.Gift'), held.gift.note, registry.has('Order.Gift')]";
    assert.deepEqual(await value(kept), [true, "old", true]);
    const { shimmed } = await must("ws_session", { action: "list" });
    assert.deepEqual(
      shimmed.map(({ path, swaps }) => [path, swaps]),
      [["Order.Gift", 1]],
    );
    assert.match(
      await refusal("ws_swap", { path: "Order", body: "function () {}" }),
      /not made by define.*patch/,
    );
  });

  await t.test("each step of a chain is awaited", async () => {
    const { instance } = await must("ws_instantiate", {
      path: "Order/Taxed:Paid",
      args: ["card"],
      chainArgs: { Order: [{ net: 3 }] },
    });
    assert.deepEqual(instance.props, { net: 3, gross: 6, by: "card" });
    assert.match(await refusal("ws_instantiate", { path: "Order" }), /reading 'net'/);
    assert.match(
      await refusal("ws_instantiate", { path: "Order", chainArgs: { Ordr: [] } }),
      /not above Order/,
    );
  });

  await t.test("a body works as one would expect, or is refused at once", async () => {
    await must("ws_define", {
      name: "Crate",
      body: "class { constructor(n) { this.n = n; } twice() { return 2 * this.n; } }",
    });
    assert.equal(await value("new (mnemonica.lookup('Crate'))(4).twice()"), 8);
    for (const [message, why] of [
      [{ name: "Bad", body: "(data) => { this.a = data; }" }, /arrow function/],
      [{ name: "Bad", body: "42" }, /not a function/],
      [{ name: "Bad", body: "Math.max" }, /not a function that can construct/],
      [{ name: "Bad", body: "function () {\n  this.a = ;\n}" }, /SyntaxError in the body on line 2/],
      [{ name: "Bad", body: "function () {}, (() => { for (;;); })()" }, /timed out/],
      [{ name: "Bad", body: "function () {}(function () { for (;;); }())" }, /timed out/],
      [{ name: "bad", body: "function () {}" }, /uppercase/],
      [{ name: "Order", body: "function () {}" }, /already declared/],
      [
        { name: "Bad", parentPath: "Order.Nope", body: "function () {}" },
        /subtypes of Order are: Taxed, Gift/,
      ],
      [{ name: "Bad" }, /missing field `body`/],
    ])
      assert.match(await refusal("ws_define", message), why);
    assert.equal(await value("mnemonica.defaultCollection.has('Bad')"), false);
  });

  await t.test("patches stack, see the handler's closure, and are rolled back one by one", async () => {
    const first = await must("ws_patch", { path: "Order.Taxed", body: grossOf("this.net * RATE + 1") });
    assert.deepEqual(first, {
      path: "Order.Taxed",
      patches: 1,
      depth: 1,
      sourceURL: "strategy-patch/Order.Taxed@1.js",
    });
    assert.equal(await value(GROSS), 11);
    const named = `${grossOf("new Error().stack")}\n//# sourceURL=mine.js`;
    assert.equal((await must("ws_patch", { path: "Order.Taxed", body: named })).depth, 2);
    assert.match(await value(GROSS), /strategy-patch\/Order\.Taxed@2\.js/);
    assert.equal(
      await value(
        "held.Taxed === mnemonica.lookup('Order.Taxed') && new held.early.Taxed() instanceof held.Taxed",
      ),
      true,
    );

    const other = await runtimeAgent(box, ["--attach", app.address]);
    const [{ path, depth, sources }] = (await other.must("ws_patched")).patched;
    assert.deepEqual(
      [path, depth, sources[1]],
      ["Order.Taxed", 2, named],
      "another process sees the same stack",
    );

    assert.deepEqual(await must("ws_rollback", { path: "Order.Taxed" }), {
      rolledBack: ["Order.Taxed"],
      depth: 1,
    });
    assert.equal(await value(GROSS), 11);
    assert.equal((await must("ws_patch", { path: "Order.Taxed", body: grossOf("0") })).patches, 3);
    await must("ws_rollback", { path: "Order.Taxed", all: true });
    assert.equal(await value(GROSS), 10);
    assert.match(await refusal("ws_rollback", { path: "Order.Taxed" }), /not patched/);
    assert.match(await refusal("ws_rollback"), /Give path/);
    assert.match(await refusal("ws_patch", { path: "Nope", body: "function () {}" }), /no type "Nope"/);
  });

  await t.test("a class's methods follow its patch, and old instances keep theirs", async () => {
    await must("ws_patch", { path: "Box", body: "class { #size = 7; size() { return this.#size; } }" });
    assert.deepEqual(await value("[new held.Box().size(), held.box.size()]"), [7, 1]);
  });

  await t.test("a patch is exported as a diff that git applies", async () => {
    await must("ws_patch", {
      path: "Order.Taxed",
      body: "function () {\n  this.gross = this.net * RATE + 1;\n}",
    });
    const { diff, source, site, earlierHandlers } = await agent.call("runtime_type", { path: "Order.Taxed" });
    assert.deepEqual([site.file, site.line, earlierHandlers.length], [join(folder, "main.js"), 8, 1]);
    execFileSync("git", ["apply", "-"], { cwd: folder, input: diff });
    assert.ok(readFileSync(join(folder, "main.js"), "utf8").includes(source));
    assert.deepEqual((await must("ws_rollback", { all: true })).rolledBack.sort(), ["Box", "Order.Taxed"]);
    assert.deepEqual([await value(GROSS), await must("ws_patched")], [10, { patched: [] }]);
  });

  await t.test("every value can be read", async () => {
    const odd = await value(`(() => {
      const odd = { big: 2n ** 70n, map: new Map([["k", 1]]), date: new Date(0), error: new TypeError("no"), nan: NaN,
        half: "\\ud800", none: undefined, run() {}, deep: { a: { b: { c: 1 } } }, get bad() { throw new Error("shy"); } };
      return Object.assign(odd, { self: odd });
    })()`);
    assert.deepEqual(
      { ...odd, error: [odd.error.name, odd.error.message] },
      {
        big: { __type: "bigint", value: "1180591620717411303424" },
        map: { __type: "Map", size: 1, entries: [["k", 1]] },
        date: { __type: "Date", value: "1970-01-01T00:00:00.000Z" },
        error: ["TypeError", "no"],
        nan: { __type: "number", value: "NaN" },
        half: "\ufffd",
        none: { __type: "undefined" },
        run: { __type: "function", name: "run" },
        deep: { a: { b: { __type: "object" } } },
        bad: { __type: "unreadable", error: "shy" },
        self: { __type: "circular" },
      },
    );
    const huge = await agent.raw("runtime_eval", { expression: "Array(1e6).fill('x'.repeat(50))" });
    assert.ok(huge.content[0].text.length < 30_000);
    assert.equal(await value("await Promise.resolve(3) + 1"), 4);
    assert.deepEqual(await must("rpc_eval", { expression: "let n = 1; ({ a: { b: { c: { d: n } } } })" }), {
      a: { b: { c: { d: 1 } } },
    });
    assert.match(await refusal("ws_eval", { expression: "const a = 1" }), /SyntaxError in the expression/);
  });

  await t.test("code that does not end is stopped, and the app lives", async () => {
    for (const expression of [
      "(() => { for (;;); })()",
      "(async () => { await 0; for (;;); })()",
      "new Promise(() => {})",
      "(setTimeout(() => { for (let n = 0; n < 300; n++) new Array(1e5).fill(n); }, 20), new Promise(() => {}))",
    ]) {
      assert.match(await refusal("ws_eval", { expression, timeoutMs: 100 }), /timed out/, expression);
      assert.equal(await value("new Promise((done) => setTimeout(done, 1, 'alive'))"), "alive");
    }
  });
});
