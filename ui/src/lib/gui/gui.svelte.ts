import type { Point, Side, Thing } from "../backend/wire";
import type { Mod } from "../mod/mod.svelte";
import { ticked } from "../review/changes";
import { marksIn } from "../viewport/marks";
import { Animation } from "./canvas/animation.svelte";
import { Hands } from "./edit/hands.svelte";
import { isLeaf } from "./elements";
import { Gallery } from "./gallery/gallery.svelte";
import { Thumbnails } from "./gallery/thumbnails";
import { Play } from "./play/play.svelte";
import { Preview } from "./preview.svelte";
import { isWindowView } from "./views";

/** A mod's scripted windows: the one on the stage, and what can lie over it. */
export class Gui {
  readonly preview: Preview;
  readonly play: Play;
  readonly hands: Hands;
  readonly gallery: Gallery;
  readonly animation: Animation;
  readonly thumbnails: Thumbnails;
  /** In place of the canvas: the contact sheet of all windows, or the gallery of this one. */
  cover = $state<"sheet" | "gallery" | null>(null);

  readonly #mod: Mod;

  constructor(mod: Mod) {
    this.#mod = mod;
    this.preview = new Preview(mod);
    this.play = new Play(mod, this.preview);
    this.hands = new Hands(mod, this.preview);
    this.gallery = new Gallery(mod, this.preview);
    this.animation = new Animation(mod, this.preview);
    this.thumbnails = new Thumbnails(mod);
    $effect(() => {
      if (mod.review.target && this.cover === "sheet") this.cover = null;
    });
  }

  /** A window is on the canvas, and nothing hides it. */
  get isInSight(): boolean {
    return !!this.preview.state && !this.cover && this.#mod.review.mode !== "source";
  }

  /** What the canvas shows, or what a click there hits, is about to change. */
  get isBusy(): boolean {
    return this.play.isBusy || this.hands.isWriting || this.preview.masks.loading;
  }

  /** The contact sheet is no place to review in, so each ends the other. */
  toggle(cover: "sheet" | "gallery"): void {
    if (cover === "sheet") this.#mod.review.close();
    this.#mod.review.leaveSource();
    this.cover = this.cover === cover ? null : cover;
  }

  thingAt(point: Point, side: Side): Thing | null {
    const element = this.preview.elements[side].meant(point);
    return (element && this.#mod.stage.things[side].get(element.id)) ?? null;
  }

  /** Those that the arrow keys walk among: what draws something, or in play what answers. */
  walked(things: Thing[]): Thing[] {
    return things.filter(({ id }) => {
      const element = this.preview.elements.after.get(id);
      return element && (this.play.isOn ? this.play.isWithinReach(element) : isLeaf(element));
    });
  }

  /** Opens a review of `view` on a state in which its change shows. */
  introduce(view: string): void {
    const { comparison } = this.#mod.review;
    const marks = comparison && isWindowView(view) ? marksIn(view, ticked(comparison)) : [];
    this.preview.reveal(
      view,
      marks.map(({ thing }) => thing),
    );
    this.gallery.introduce(isWindowView(view) ? comparison : null);
  }

  /** What Esc does. Returns false if there is nothing to put away but the selection. */
  stepOut(): boolean {
    if (this.cover) this.cover = null;
    else if (this.play.isOn && this.#mod.stage.selection.length === 0) this.play.toggle();
    else return false;
    return true;
  }
}
