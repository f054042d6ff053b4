import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** The browser that CHROMIUM names, or else one on PATH, or else an installed Chrome. The caller closes it. */
export function launchBrowser() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    NAMES.map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  return chromium.launch({
    ...(executablePath ? { executablePath } : { channel: "chrome" }),
    args: ["--disable-gpu", "--disable-quic"],
  });
}
