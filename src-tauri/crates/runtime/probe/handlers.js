// A type's handler: reading the one in force, and making another that can take its place.

const { createRequire } = require("node:module");
const { join } = require("node:path");
const { compile, Refusal, withinTime } = require("./checks.js");
const { examine } = require("./inspector.js");
const { descriptorOf, library } = require("./types.js");

const BLANKS = /^(?:\s|\/\/.*|\/\*[^]*?\*\/)*/;
const ARROW = /^(?:async\s*)?(?:\([^()]*\)|[\w$]+)\s*=>/;
const LITERAL = /^(?:[-\d"'`[{]|(?:null|true|false|undefined)\s*$)/;
const FUNCTION_HEAD = /^((?:async +)?function)(?:\s+[\w$]+)?\s*\(/;
const EXAMPLE = "Write it as `function (data) { this.value = data; }`, or as a class.";

/**
 * All that decides how a type constructs.
 *
 * @typedef {object} Layer
 * @property {number} id 0 for a handler that Sandtable did not make.
 * @property {"original" | "define" | "swap" | "patch" | "reload"} kind
 * @property {Function} factory
 * @property {object} proto
 * @property {Record<string, unknown>} config
 * @property {Function} [handler]
 * @property {string} [source]
 * @property {string} [author]
 * @property {number} [at]
 * @typedef {import("./types.js").Descriptor} Descriptor
 * @typedef {{ text: string, isInert: boolean }} Body Evaluating an inert one runs no code.
 */

let layerCount = 0;
/** @type {WeakMap<object, any>} */
const scratchCollections = new WeakMap();

/**
 * Refuses what can be told from the text alone. None of it runs.
 *
 * @param {string} text
 * @returns {Body}
 */
function checkBody(text) {
  const start = text.replace(BLANKS, "");
  if (ARROW.test(start))
    throw new Refusal(`The body is an arrow function, which has no \`this\`. ${EXAMPLE}`);
  if (LITERAL.test(start)) throw new Refusal(`The body is not a function. ${EXAMPLE}`);
  const isInert = isOneFunction(start.trimEnd());
  if (!isInert) compile("the body", asExpression(text), []);
  return { text, isInert };
}

/** As a declaration it is hoisted above the `return`, so whatever follows it does not run. */
function isOneFunction(/** @type {string} */ code) {
  const declaration = code.replace(FUNCTION_HEAD, "$1 declared(");
  try {
    const hoist = FUNCTION_HEAD.test(code) && compile("the body", `return declared; ${declaration}`, []);
    return hoist && Function.prototype.toString.call(hoist()) === declaration;
  } catch {
    return false;
  }
}

/** @param {string} code */
const asExpression = (code) => `return (${code.replace(/[\s;]+$/, "")}\n);`;

/**
 * The body sees `mnemonica`, `require`, and what `neighbour` closes over, so that a copy of a running
 * handler works as a patch of it.
 *
 * @param {Body} body
 * @param {string} scriptName
 * @param {Function} [neighbour]
 * @returns {Function}
 */
function evaluateBody({ text: body, isInert }, scriptName, neighbour) {
  const words = new Set(body.match(/[\p{ID_Continue}$]+/gu));
  const scope = { ...usualScope(words), ...(neighbour && examine(neighbour).variables) };
  const names = Object.keys(scope).filter((name) => words.has(name) && !["this", "arguments"].includes(name));
  const code = `${asExpression(body)}\n//# sourceURL=${scriptName.replace(/\s/g, "_")}`;
  const make = compile("the body", code, names, { filename: scriptName });
  const evaluate = () => make(...names.map((name) => Reflect.get(scope, name)));
  // The watchdog is a new thread each time, and costs more than all the rest.
  const handler = isInert ? evaluate() : withinTime(evaluate);
  const text = typeof handler === "function" ? Function.prototype.toString.call(handler) : "";
  if (!/^(?:class\b|(?:async\s+)?function\b(?!\s*\*))/.test(text) || text.endsWith("[native code] }"))
    throw new Refusal(`The body is not a function that can construct. ${EXAMPLE}`);
  return handler;
}

/** @param {Set<string>} words */
function usualScope(words) {
  const entry = () => process.mainModule?.filename ?? process.argv[1] ?? join(process.cwd(), "index.js");
  return { mnemonica: library().api, require: words.has("require") ? createRequire(entry()) : undefined };
}

/**
 * mnemonica builds the factory itself, in a collection that the app cannot see.
 *
 * @param {Descriptor} descriptor
 * @param {Layer["kind"]} kind
 * @param {(scratch: any) => any} define Has to use the type's own name.
 * @returns {Layer}
 */
function layerFor(descriptor, kind, define) {
  const { api } = library();
  if (!scratchCollections.has(api)) scratchCollections.set(api, api.createTypesCollection());
  const scratch = scratchCollections.get(api);
  try {
    const { constructHandler: factory, proto, config } = descriptorOf(define(scratch));
    const { asClass } = config;
    // A fresh start gives a subtype none of its class's methods, so neither does a reload.
    const hasMethods = asClass && (kind !== "reload" || !descriptor.parentType);
    return {
      id: ++layerCount,
      kind,
      factory: hasMethods ? withMethods(factory, proto) : factory,
      proto: kind === "reload" || Object.keys(proto).length > 0 ? proto : descriptor.proto,
      config: { ...descriptor.config, asClass },
      at: Date.now(),
    };
  } finally {
    scratch.subtypes.clear();
  }
}

/**
 * Instances find a class's methods on the prototype that the type was defined with, which cannot be
 * replaced. Each construction gets a constructor of its own, which can carry the new ones.
 *
 * @type {(factory: Function, proto: object) => Function}
 */
function withMethods(factory, proto) {
  /** @type {PropertyDescriptorMap} */
  let methods = {};
  for (let level = proto; level && level !== Object.prototype; level = Object.getPrototypeOf(level))
    methods = { ...Object.getOwnPropertyDescriptors(level), ...methods };
  Reflect.deleteProperty(methods, "constructor");
  return () => {
    const constructor = factory();
    Object.defineProperties(constructor.prototype, methods);
    return constructor;
  };
}

/** @type {(descriptor: Descriptor) => Layer} */
function layerInForce({ constructHandler, proto, config }) {
  return { id: 0, kind: "original", factory: constructHandler, proto, config };
}

/** @type {(descriptor: Descriptor, layer: Layer) => void} */
function putInForce(descriptor, { factory, proto, config }) {
  Object.assign(descriptor, { constructHandler: factory, proto, config });
}

/** The function that the app gave, which only the factory's closure still holds. */
function handlerOf(/** @type {Layer} */ layer) {
  if (!layer.handler) {
    const { ConstructHandler, getter } = examine(layer.factory).variables;
    layer.handler = ConstructHandler ?? getter ?? layer.factory;
  }
  return /** @type {Function} */ (layer.handler);
}

/** @param {Layer} layer */
const sourceOfLayer = (layer) => (layer.source ??= Function.prototype.toString.call(handlerOf(layer)));

module.exports = {
  asExpression,
  checkBody,
  evaluateBody,
  handlerOf,
  layerFor,
  layerInForce,
  putInForce,
  sourceOfLayer,
};
