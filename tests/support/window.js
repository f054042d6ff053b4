// The real window, on a virtual desktop, driven through WebKitWebDriver.

import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { freePort, start } from "./programs.js";
import { PROGRAM } from "./sandbox.js";
import { eventually, PATIENCE_MS } from "./wait.js";

/** For a test's `skip` option. */
export const noWindow = process.platform !== "linux" && "the window is driven through WebKitGTK";

export const KEY = {
  tab: "\uE004",
  enter: "\uE007",
  shift: "\uE008",
  control: "\uE009",
  escape: "\uE00C",
  space: "\uE00D",
  down: "\uE015",
};

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

/** A session bus that starts no service by itself. */
const BUS_CONFIG = `<busconfig>
  <type>session</type>
  <listen>unix:tmpdir=/tmp</listen>
  <policy context="default"><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy>
</busconfig>`;

/** Gives the sandbox a session bus of its own. */
export async function sessionBus(box) {
  const config = join(box.folder, "bus.conf");
  await writeFile(config, BUS_CONFIG);
  const bus = start(box, ["--config-file", config, "--nofork", "--print-address"], {
    program: "dbus-daemon",
  });
  box.env.DBUS_SESSION_BUS_ADDRESS = await bus.firstLine();
}

/** Gives the sandbox a screen and a bus, unless it has them. The window fills the screen. */
export async function desktop(box, { width = 1280, height = 800 } = {}) {
  if (box.env.DISPLAY) return;
  const screen = ["-screen", "0", `${width}x${height}x24`];
  const xvfb = start(box, ["-displayfd", "1", "-nolisten", "tcp", "-noreset", ...screen], {
    program: "Xvfb",
  });
  Object.assign(box.env, { DISPLAY: `:${await xvfb.firstLine()}`, NO_AT_BRIDGE: "1" });
  await sessionBus(box);
}

/** Runs `sandtable ARGS` on the sandbox's desktop, and gives its page and its MCP address. */
export async function openWindow(box, args = []) {
  await desktop(box);
  const port = await freePort();
  const env = { TAURI_WEBVIEW_AUTOMATION: "true" };
  const driver = start(box, [`--port=${port}`], { program: "WebKitWebDriver", env, group: true });
  const webDriver = async (method, path, body) => {
    const options = { method, body: body && JSON.stringify(body), signal: AbortSignal.timeout(PATIENCE_MS) };
    const response = await fetch(`http://127.0.0.1:${port}${path}`, options).catch((cause) => {
      throw new Error(`WebDriver did not answer ${path}\n${driver.output.stderr}`, { cause });
    });
    const { value } = await response.json();
    if (!response.ok)
      throw new Error(`WebDriver ${path}: ${value.error}: ${value.message}\n${driver.output.stderr}`);
    return value;
  };
  await eventually("WebKitWebDriver", () => webDriver("GET", "/status"));

  const browser = { binary: PROGRAM, args: args.includes("--port") ? args : [...args, "--port", "0"] };
  const capabilities = {
    alwaysMatch: { "webkitgtk:browserOptions": browser, timeouts: { script: PATIENCE_MS } },
  };
  const { sessionId } = await webDriver("POST", "/session", { capabilities });
  const window = page((method, path, body) => webDriver(method, `/session/${sessionId}${path}`, body));
  const { mcpUrl } = await eventually("the window's page", () => window.ask("connection"));
  return { ...window, mcpUrl, driver, close: driver.stop };
}

function page(session) {
  /** Runs `work(...args)` in the page, and gives what it returns or resolves to. */
  const evaluate = async (work, ...args) => {
    const script = `const done = arguments[arguments.length - 1];
      (async () => (${work})(...[...arguments].slice(0, -1)))()
        .then((value) => done({ value }), (error) => done({ failure: error?.message ?? String(error) }));`;
    const { value, failure } = await session("POST", "/execute/async", { script, args });
    if (failure) throw new Error(failure);
    return value;
  };
  const act = (source) => session("POST", "/actions", { actions: [source] });
  const key = (type) => (value) => ({ type, value });

  /** Waits for an enabled element that matches `selector` and whose text or label holds `text`. */
  const find = (selector, text = "") =>
    eventually(`${selector} with "${text}"`, () =>
      evaluate(
        (selector, text) =>
          [...document.querySelectorAll(selector)].find(
            (element) =>
              !element.matches(":disabled, [aria-disabled=true]") &&
              `${element.textContent} ${element.getAttribute("aria-label") ?? ""}`.includes(text),
          ),
        selector,
        text,
      ),
    );

  return {
    evaluate,
    find,
    /** Calls the workbench through the page's own door. */
    ask: (method, params = {}) =>
      evaluate((request) => window.__TAURI_INTERNALS__.invoke("request", { request }), { method, params }),
    /** Waits until all that the canvas shows is sharp and current, and gives its scene and camera. */
    settled: () =>
      eventually("the canvas to settle", () =>
        evaluate(() => {
          const { settled, scene, camera } = document.querySelector("[data-testid=viewport]").dataset;
          const [x, y, zoom] = camera.split(",").map(Number);
          return settled === "true" && { scene: Number(scene), x, y, zoom };
        }),
      ),
    text: () => evaluate(() => document.body.innerText),
    click: async (selector, text = "") =>
      session("POST", `/element/${(await find(selector, text))[ELEMENT]}/click`, {}),
    /** Holds the keys down in order, and lets them go. */
    press: (...keys) =>
      act({
        type: "key",
        id: "keys",
        actions: [...keys.map(key("keyDown")), ...keys.toReversed().map(key("keyUp"))],
      }),
    type: (text) =>
      act({
        type: "key",
        id: "keys",
        actions: [...text].flatMap((value) => [key("keyDown")(value), key("keyUp")(value)]),
      }),
    /** Takes WebDriver's pointer actions. */
    mouse: (actions) => act({ type: "pointer", id: "mouse", parameters: { pointerType: "mouse" }, actions }),
    async screenshot(path) {
      await mkdir(dirname(path), { recursive: true });
      // WebKit takes it after the next paint, which on a still page never comes.
      await evaluate(
        () =>
          void document.body.animate(
            { opacity: [0.999, 1] },
            { iterations: Infinity, duration: 100, id: "nudge" },
          ),
      );
      await writeFile(path, await session("GET", "/screenshot"), "base64");
      await evaluate(() =>
        document.body
          .getAnimations()
          .find(({ id }) => id === "nudge")
          .cancel(),
      );
    },
  };
}
