import { cp, mkdir, mkdtemp, realpath, rm } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
export const FIXTURE_MOD = join(REPOSITORY, "fixtures", "mod");
export const AGENT_TOKEN = "a6e27".repeat(8);

// SANDTABLE_BIN names the folder that holds the two programs.
const built =
  process.env.SANDTABLE_BIN ?? join(process.env.CARGO_TARGET_DIR ?? join(REPOSITORY, "target"), "debug");
const suffix = process.platform === "win32" ? ".exe" : "";
export const PROGRAM = resolve(built, `sandtable${suffix}`);
export const WINDOW_PROGRAM = resolve(built, `sandtable-window${suffix}`);

/** What would lead a program to the user's own desktop, keyring, settings or game. */
const PERSONAL = /^(SANDTABLE_(?!LOG)|HOI4_|XDG_|DBUS_|(WAYLAND_)?DISPLAY$|XAUTHORITY$)/;

/**
 * A temporary folder with a copy of a mod (none if `mod` is null) and an empty home.
 * `defer` adds a step to its clean-up; the steps run last first. A benchmark's `t.timed` is handed every
 * call and run, and its `t.patienceMs` is how long a client waits.
 *
 * @param {{ after(step: () => Promise<void>): void, timed?: <T>(call: Promise<T>) => Promise<T>, patienceMs?: number }} t
 * @param {{ mod?: string | null }} options
 */
export async function sandbox(t, { mod = FIXTURE_MOD } = {}) {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "sandtable-")));
  const steps = [() => rm(folder, { recursive: true, force: true, maxRetries: 10 })];
  t.after(async () => {
    const failures = [];
    for (const step of steps.reverse()) await (async () => step())().catch((error) => failures.push(error));
    if (failures.length > 0) throw failures[0];
  });

  const [user, home] = [join(folder, "user"), join(folder, "home")];
  await mkdir(user);
  const box = {
    folder,
    home,
    mod: join(folder, "my mod"),
    /** @type {Record<string, string | undefined>} */
    env: {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !PERSONAL.test(name))),
      HOME: user,
      // Font and shader caches take seconds to fill.
      XDG_CACHE_HOME: process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"),
      XDG_RUNTIME_DIR: folder,
      SANDTABLE_HOME: home,
      SANDTABLE_TOKEN: AGENT_TOKEN,
    },
    /** @param {() => any} step */
    defer: (step) => void steps.push(step),
    patienceMs: t.patienceMs,
    timed: t.timed ?? ((call) => call),
  };
  if (mod) await cp(mod, box.mod, { recursive: true, preserveTimestamps: true });
  return box;
}
