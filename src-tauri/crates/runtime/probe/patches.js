// The ops that give a type a handler: define, swap and patch.

const { Refusal, requiredText } = require("./checks.js");
const { checkBody, evaluateBody, handlerOf, layerFor, sourceOfLayer } = require("./handlers.js");
const { record } = require("./history.js");
const { allStacks, stackFor } = require("./stacks.js");
const { descriptorAt, descriptorOf, library, lookUp, pathOf } = require("./types.js");

/**
 * @typedef {import("./history.js").Note} Note
 * @typedef {import("./stacks.js").Stack} Stack
 * @typedef {Record<string, any>} Params
 */

/** The types that `define` made, as `eval` sees them. @type {Map<string, Stack>} */
const registry = new Map();

/** @type {(path: string, before: string | null, after: string) => import("./history.js").Excerpt[]} */
const excerptsOf = (path, before, after) => [{ path: `${path}.js`, type: path, before, after }];

/** @param {Params} params */
function planDefine(params) {
  const [name, body] = [requiredText(params, "name"), requiredText(params, "body")];
  const parent = params.parentPath ? descriptorAt(requiredText(params, "parentPath")) : null;
  const path = parent ? `${pathOf(parent)}.${name}` : name;
  if (!/^[^\p{Ll}\d][\p{ID_Continue}$]{0,199}$/u.test(name) || /^[\s./:[]/.test(name)) {
    throw new Refusal(
      `"${name.slice(0, 200)}" cannot name a type. Use one word that starts with an uppercase letter, and give its parent as parentPath.`,
    );
  }
  if (lookUp(path)) throw new Refusal(`${path} is already declared. Choose another name, or patch it.`);
  if (typeof (params.config ?? {}) !== "object") throw new Refusal("config must be an object.");
  const checked = checkBody(body);
  const excerpts = excerptsOf(path, null, body);
  if (params.config)
    excerpts.push({ path: "config.json", before: null, after: JSON.stringify(params.config, null, 2) });
  return { name, body, checked, parent, subject: path, excerpts };
}

/** @type {(params: Params, note: Note) => object} */
function define(params, note) {
  const { name, body, checked, parent, subject: path, excerpts } = planDefine(params);
  const handler = evaluateBody(checked, `strategy-define/${path}.js`);
  const type = (parent ?? library().api.defaultTypes).define(name, handler, { ...params.config });
  const stack = stackFor(descriptorOf(type));
  const isClass = stack.base.config.asClass;
  const layer = isClass
    ? layerOf(stack, "define", handler, body, note)
    : { ...stack.base, handler, source: body };
  stack.setBase((stack.first = { ...layer, id: 0, kind: "define", author: note.author, at: Date.now() }));
  registry.set(path, stack);
  record({ op: "define", subject: path, excerpts }, note);
  return { path, shimmed: true, constructor: "function" };
}

/** @param {Params} params */
function planChange(params) {
  const [stack, body] = [stackFor(descriptorAt(requiredText(params, "path"))), requiredText(params, "body")];
  const checked = checkBody(body);
  const { path, top } = stack;
  const base = { key: `type:${path}`, value: String(top.id) };
  return { stack, body, checked, base, subject: path, excerpts: excerptsOf(path, sourceOfLayer(top), body) };
}

/** @param {Params} params */
function planSwap(params) {
  const plan = planChange(params);
  const { path, patches } = plan.stack;
  if (!registry.has(path))
    throw new Refusal(
      `${path} was not made by define, so it cannot be swapped. Use patch, which works on any type.`,
    );
  if (patches.length > 0)
    throw new Refusal(`${path} is patched, which would hide a swap. Roll it back first.`);
  return plan;
}

/** @type {(params: Params, note: Note) => object} */
function swap(params, note) {
  const { stack, body, checked, subject: path, excerpts } = planSwap(params);
  const handler = evaluateBody(checked, `strategy-swap/${path}@${stack.swaps + 1}.js`);
  const [before, layer] = [stack.base, layerOf(stack, "swap", handler, body, note)];
  stack.setBase(layer);
  stack.swaps++;
  stack.lastSwapAt = Date.now();
  const effect = {
    isInForce: () => stack.base.id >= layer.id,
    undo: () => stack.setBase(before),
    redo: () => stack.setBase(layer),
  };
  record({ op: "swap", subject: path, excerpts, effect }, note);
  return { path, swaps: stack.swaps };
}

/** @type {(params: Params, note: Note) => object} */
function patch(params, note) {
  const { stack, body, checked, subject: path, excerpts } = planChange(params);
  const sourceURL = `strategy-patch/${path}@${stack.applied + 1}.js`;
  const own = stack.patches.filter(({ kind }) => kind === "reload").at(-1) ?? stack.base;
  const layer = layerOf(stack, "patch", evaluateBody(checked, sourceURL, handlerOf(own)), body, note);
  stack.push(layer);
  const effect = {
    isInForce: () => stack.patches.includes(layer),
    undo: () => stack.remove([layer]),
    redo: () => stack.push(layer),
  };
  record({ op: "patch", subject: path, excerpts, effect }, note);
  return { path, patches: stack.applied, depth: stack.patches.length, sourceURL };
}

/**
 * @type {(stack: Stack, kind: "define" | "swap" | "patch", handler: Function, source: string, note: Note)
 *   => import("./handlers.js").Layer}
 */
function layerOf({ descriptor }, kind, handler, source, { author }) {
  const layer = layerFor(descriptor, kind, (scratch) => scratch.define(descriptor.TypeName, handler));
  return { ...layer, handler, source, author };
}

function patched() {
  const described = allStacks()
    .filter(({ patches }) => patches.length > 0)
    .map(({ path, applied, patches, top }) => ({
      path,
      patches: applied,
      depth: patches.length,
      sources: patches.map(sourceOfLayer),
      lastPatchAt: top.at,
    }));
  return { patched: described };
}

function shimmed() {
  return [...registry].map(([path, { first, swaps, lastSwapAt }]) => ({
    path,
    definedAt: first.at,
    swaps,
    lastSwapAt,
  }));
}

module.exports = {
  define,
  excerptsOf,
  patch,
  patched,
  planChange,
  planDefine,
  planSwap,
  registry,
  shimmed,
  swap,
};
