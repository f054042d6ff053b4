import type { Patch } from "../../viewport/pixels";

const MOST_FRAMES = 300;
const MOST_PIXELS = 40_000_000;
/** With nothing moved in this time, what is animated lies out of sight. */
const NEVER_MOVED_SECONDS = 2;
/** Longer than any pause between rounds. */
const ENDED_SECONDS = 8;

/** The frames of one round of an animation. Null is the still, which the first frame always is. */
export class Recording {
  readonly frames: (Patch | null)[] = [null];
  /** Null while more frames are wanted. */
  end: "repeats" | "stops" | null = null;
  #pixels = 0;

  constructor(private readonly rate: number) {}

  add(frame: Patch | null): void {
    const { frames, rate } = this;
    const last = frames.at(-1) ?? null;
    if (!frame && last) return void (this.end = "repeats");
    const isNew = frame?.print !== last?.print;
    if (isNew && frame) this.#pixels += frame.image.width * frame.image.height;
    else frame?.image.close();
    frames.push(isNew ? frame : last);
    const stillSeconds = isNew ? 0 : (frames.length - frames.indexOf(last)) / rate;
    if (stillSeconds > (last ? ENDED_SECONDS : NEVER_MOVED_SECONDS)) this.end = "stops";
    else if (frames.length >= MOST_FRAMES || this.#pixels >= MOST_PIXELS) this.end = "repeats";
  }

  close(): void {
    for (const frame of this.frames) frame?.image.close();
  }
}
