import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { PROGRAM } from "./sandbox.js";

const STOPPING_PATIENCE_MS = 30_000;

/**
 * Starts a program that is stopped with the sandbox. In `env`, `undefined` unsets a variable.
 * With `group`, stopping it also stops all that it started.
 *
 * @param {any} box
 * @param {string[]} args
 * @param {{ program?: string, env?: object, cwd?: string, group?: boolean }} options
 */
export function start(box, args, { program = PROGRAM, env = {}, cwd = box.folder, group = false } = {}) {
  const child = spawn(program, args, { cwd, env: { ...box.env, ...env }, detached: group });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => (output[stream] += text));
  }
  const ended = once(child, "close").then(([code, signal]) => ({ code, signal, ...output }));
  const firstLine = once(createInterface(child.stdout), "line");

  const send = (signal) => {
    try {
      if (group) process.kill(-child.pid, signal);
      else child.kill(signal);
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
  };
  let running = true;
  ended.catch(() => {}).finally(() => (running = false));
  /** @param {NodeJS.Signals} signal */
  const stop = async (signal = "SIGTERM") => {
    if (running) send(signal);
    const force = setTimeout(() => send("SIGKILL"), STOPPING_PATIENCE_MS);
    return ended.finally(() => clearTimeout(force));
  };
  box.defer(stop);

  const ready = async () => {
    const first = await Promise.race([firstLine, ended]);
    if (!Array.isArray(first))
      throw new Error(`${program} ended with ${first.code ?? first.signal}: ${first.stderr}`);
    return first[0];
  };
  return { child, output, ended, stop, firstLine: ready };
}

/** Runs a program to its end, and gives `{code, stdout, stderr}`. */
export function run(box, args, options = {}) {
  const program = start(box, args, options);
  program.child.stdin.end();
  return box.timed(program.ended);
}

/** `sandtable serve` on a free port. SANDTABLE_UI_DIR names a built page to serve in place of its own. */
export async function serve(box, args = [], options = {}) {
  const page =
    process.env.SANDTABLE_UI_DIR && !args.includes("--ui-dir")
      ? ["--ui-dir", process.env.SANDTABLE_UI_DIR]
      : [];
  const program = start(box, ["serve", "--port", "0", ...page, ...args], options);
  const { mcpUrl, uiUrl, listening } = JSON.parse(await program.firstLine());
  return { ...program, mcpUrl, uiUrl, listening };
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}
