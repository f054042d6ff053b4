// Any value as JSON that a reader can make sense of.

const { types } = require("node:util");

const MAX_ITEMS = 10_000;
const LEAST_TEXT = 80;

/**
 * @typedef {object} Limits
 * @property {number} [depth]
 * @property {number} [room] About how many characters the whole may take.
 * @property {(value: object) => { of: string, props: object } | null} [asInstance]
 * @property {boolean} [skipsGetters] So that looking runs none of the app's code.
 */

/**
 * @param {unknown} root
 * @param {Limits} limits
 */
function summarise(root, { depth = 3, room = 8_000_000, asInstance, skipsGetters = false } = {}) {
  const ancestors = new Set();

  /** @type {(value: any, level: number) => unknown} */
  function visit(value, level) {
    room -= 8;
    if (typeof value === "string") return text(value);
    if (value === null || typeof value === "boolean" || Number.isFinite(value)) return value;
    if (value === undefined) return { __type: "undefined" };
    if (typeof value === "function") return { __type: "function", name: text(String(value.name)) };
    if (typeof value !== "object") return { __type: typeof value, value: text(String(value)) };
    if (ancestors.has(value)) return { __type: "circular" };
    ancestors.add(value);
    try {
      return leaf(value) ?? (level < depth ? container(value, level + 1) : { __type: "object" });
    } catch (error) {
      return { __type: "unreadable", error: messageOf(error) };
    } finally {
      ancestors.delete(value);
    }
  }

  /** @param {string} value */
  function text(value) {
    const kept = Math.max(room, LEAST_TEXT);
    room -= Math.min(value.length, kept);
    return value.length <= kept
      ? value
      : { __type: "string", length: value.length, start: value.slice(0, kept) };
  }

  /** @param {any} value */
  function leaf(value) {
    if (types.isDate(value)) return { __type: "Date", value: value.toJSON() };
    if (types.isRegExp(value)) return { __type: "RegExp", value: text(String(value)) };
    if (types.isPromise(value)) return { __type: "Promise" };
    if (ArrayBuffer.isView(value)) {
      const hex = Buffer.from(value.buffer, value.byteOffset, Math.min(value.byteLength, 32)).toString("hex");
      return { __type: value.constructor.name, byteLength: value.byteLength, hex };
    }
    return null;
  }

  /** @type {(value: any, level: number) => unknown} */
  function container(value, level) {
    if (Array.isArray(value)) return list(value, value.length, (item) => visit(item, level));
    if (types.isSet(value))
      return {
        __type: "Set",
        size: value.size,
        values: list(value, value.size, (item) => visit(item, level)),
      };
    if (types.isMap(value)) {
      const entries = list(value, value.size, ([key, item]) => [visit(key, level), visit(item, level)]);
      return { __type: "Map", size: value.size, entries };
    }
    if (value instanceof Error || types.isNativeError(value)) {
      const [name, message, stack] = [String(value.name), messageOf(value), stackOf(value)].map(text);
      return { __type: "Error", name, message, stack, ...record(value, level) };
    }
    const instance = asInstance?.(value);
    return instance ? { __type: instance.of, ...record(instance.props, level) } : record(value, level);
  }

  /** @type {(items: Iterable<any>, count: number, each: (item: any) => unknown) => unknown[]} */
  function list(items, count, each) {
    const shown = [];
    for (const item of items) {
      if (room < 0 || shown.length === MAX_ITEMS)
        return [...shown, { __type: "more", count: count - shown.length }];
      shown.push(each(item));
    }
    return shown;
  }

  /** @type {(value: any, level: number) => Record<string, unknown>} */
  function record(value, level) {
    const [shown, keys] = [Object.create(null), Object.keys(value)];
    for (const [index, key] of keys.entries()) {
      if (room < 0 || index === MAX_ITEMS) return { ...shown, __more: keys.length - index };
      const name = key.length > Math.max(room, LEAST_TEXT) ? `${key.slice(0, LEAST_TEXT)}…` : key;
      room -= name.length;
      try {
        const isSkipped = skipsGetters && Object.getOwnPropertyDescriptor(value, key)?.get;
        shown[name] = isSkipped ? { __type: "getter" } : visit(value[key], level);
      } catch (error) {
        shown[name] = { __type: "unreadable", error: messageOf(error) };
      }
    }
    return shown;
  }

  return visit(root, 0);
}

/** @param {any} error Anything can be thrown. */
function messageOf(error) {
  try {
    return String(error?.message ?? error).slice(0, 2000);
  } catch {
    return "An error that cannot be read";
  }
}

/** @param {any} error */
function stackOf(error) {
  try {
    const lines = String(error?.stack ?? "").split("\n");
    return lines
      .filter((line) => !/sandtable-probe|\(node:|at node:|node_modules.mnemonica./.test(line))
      .join("\n")
      .slice(0, 3000);
  } catch {
    return "";
  }
}

/** Half of a surrogate pair is valid in JavaScript, and in no other reader of JSON. */
function toJson(/** @type {unknown} */ value) {
  const json = JSON.stringify(value);
  if (!json.includes("\\ud")) return json;
  return json.replace(/\\(?:\\|ud[89a-f]..)/g, (escape) => (escape.length > 2 ? "\\ufffd" : escape));
}

module.exports = { messageOf, stackOf, summarise, toJson };
