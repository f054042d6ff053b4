import type { Rect, SceneInfo, Side } from "../../backend/wire";
import type { Mod } from "../../mod/mod.svelte";
import { around } from "../../viewport/geometry";
import { patchOf, sideScene } from "../../viewport/pixels";
import type { Draft } from "../scenario";

/** In device pixels. One size serves the filmstrip and the cards, so that each state is drawn once. */
const SIZE = { width: 480, height: 320 };
const KEPT = 160;
const YIELD_MS = 120;

export interface Subject {
  /** Equal for pictures that are alike. */
  key: string;
  view: string;
  variant: string | null;
  sides: Partial<Record<Side, { snapshot: number | null; scenario: Draft }>>;
}

export interface Thumbnail {
  /** Both show the same part of the scene. */
  images: Partial<Record<Side, ImageBitmap>>;
  bounds: Rect;
  /** Where the two differ. */
  damage: Rect[];
}

/** Draws small pictures one at a time, after the canvas, and only while someone still waits for them. */
export class Thumbnails {
  /** The least lately used first. */
  readonly #drawn = new Map<string, Thumbnail>();
  #latest: Promise<unknown> = Promise.resolve();

  constructor(private readonly mod: Mod) {}

  /** Null if `signal` called it off. */
  draw(subject: Subject, signal: AbortSignal): Promise<Thumbnail | null> {
    const known = this.#recall(subject.key);
    if (known) return Promise.resolve(known);
    const turn = this.#latest.then(async () => {
      while (!signal.aborted && this.mod.stage.scenes.loading)
        await new Promise((resolve) => setTimeout(resolve, YIELD_MS));
      return signal.aborted ? null : (this.#recall(subject.key) ?? this.#render(subject));
    });
    this.#latest = turn.catch(() => {});
    return turn;
  }

  #recall(key: string): Thumbnail | undefined {
    const known = this.#drawn.get(key);
    if (known && this.#drawn.delete(key)) this.#drawn.set(key, known);
    return known;
  }

  async #render({ key, view, variant, sides }: Subject): Promise<Thumbnail> {
    const build = async (
      own: Subject["sides"][Side],
      previous: number | null,
    ): Promise<SceneInfo | undefined> =>
      own && sideScene(this.mod, { snapshot: own.snapshot, view }, own.scenario, variant, previous);
    const after = await build(sides.after, null);
    const before = await build(sides.before, after?.handle ?? null);
    const bounds = around([after?.bounds, before?.bounds]) ?? { x: 0, y: 0, ...SIZE };
    const scale = Math.min(SIZE.width / bounds.width, SIZE.height / bounds.height, 2);
    const images = {
      after: after && (await patchOf(after.handle, bounds, scale)).image,
      before: before && (await patchOf(before.handle, bounds, scale)).image,
    };
    const thumbnail = { images, bounds, damage: before?.damage ?? [] };
    this.#drawn.set(key, thumbnail);
    // A card may still show it, so it is left to be collected and not closed.
    for (const old of [...this.#drawn.keys()].slice(0, -KEPT)) this.#drawn.delete(old);
    return thumbnail;
  }
}
