import { messageOf } from "../backend/backend";

export interface Toast {
  text: string;
  tone: "done" | "failed" | "agent";
  action?: { label: string; run(): void };
}

const SHOWN_MS = 7000;

/** Short messages over the canvas, one of each tone. Only good news goes away by itself. */
class Toasts {
  all = $state.raw<Toast[]>([]);

  show(toast: Toast): void {
    this.all = [...this.all.filter(({ tone }) => tone !== toast.tone), toast];
    if (toast.tone === "done") setTimeout(() => this.dismiss(toast), SHOWN_MS);
  }

  done(text: string, action?: Toast["action"]): void {
    this.show({ text, tone: "done", action });
  }

  dismiss(toast: Toast): void {
    this.all = this.all.filter((other) => other !== toast);
  }

  /** The offer that an agent's work last made, if it still stands. */
  get offer(): Toast | undefined {
    return this.all.find(({ tone }) => tone === "agent");
  }

  get failure(): Toast | undefined {
    return this.all.find(({ tone }) => tone === "failed");
  }

  /** The person has moved on, so messages of these tones are old news. */
  clear(...tones: Toast["tone"][]): void {
    this.all = this.all.filter(({ tone }) => !tones.includes(tone));
  }

  act(toast: Toast): void {
    this.dismiss(toast);
    toast.action?.run();
  }
}

export const toasts = new Toasts();

/** Does what the person asked for, and tells them why if it fails. Returns whether it worked. */
export async function attempt(work: () => Promise<unknown>): Promise<boolean> {
  toasts.clear("failed");
  try {
    await work();
    return true;
  } catch (error) {
    toasts.show({ text: messageOf(error), tone: "failed" });
    return false;
  }
}

/** WebKit allows a copy only during the click, so text that is still on its way is handed over as a promise. */
export function copy(text: string | Promise<string>): Promise<boolean> {
  const blob = Promise.resolve(text).then((text) => new Blob([text], { type: "text/plain" }));
  return attempt(() =>
    Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]),
  );
}
