import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Every file's bytes, by its relative path. A folder is there too, with a final slash, so that strays show. */
export function readTree(root, prefix = "", tree = new Map()) {
  for (const entry of readdirSync(join(root, prefix), { withFileTypes: true })) {
    const path = prefix + entry.name;
    if (entry.isDirectory()) readTree(root, `${path}/`, tree.set(`${path}/`, Buffer.alloc(0)));
    else tree.set(path, readFileSync(join(root, path)));
  }
  return tree;
}

/** The paths that were added, changed or removed between two results of `readTree`. */
export function changedFiles(before, after) {
  const differs = (path) =>
    !(before.has(path) && after.has(path) && before.get(path).equals(after.get(path)));
  return [...new Set([...before.keys(), ...after.keys()])].filter(differs).sort();
}
