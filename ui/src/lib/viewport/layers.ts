import type { Side } from "../backend/wire";
import type { Lens } from "./lens";
import { paintMarks } from "./paint-marks";
import { paintOverlay, paintPins } from "./paint-overlay";
import { clip, paintTiles } from "./paint-tiles";
import type { Picture, Shown } from "./picture";
import { type Source, TileLayer } from "./tile-layer";

type Context = CanvasRenderingContext2D;

const GHOST_OPACITY = 0.4;

/** The tile layers behind a picture, and the order in which they and the marks are painted. */
export class Layers {
  readonly after = new TileLayer(true);
  /** Holds only the tiles that differ from the after, and is painted over it. */
  readonly before = new TileLayer(true);
  readonly ghosts = new TileLayer(false);
  readonly lifted = new TileLayer(false);
  readonly beneath = new TileLayer(false);
  #picture: Picture | null = null;

  /** Returns whether any layer's content changed. */
  update(picture: Picture): boolean {
    const old = this.#picture;
    const { after, before, ghosts, lift } = (this.#picture = picture);
    const newScenes = after !== old?.after || before !== old.before;
    if (after?.view !== old?.after?.view) this.clear();
    if (after && after !== old?.after) {
      const follows = after.against !== null && after.against === this.after.source?.scene;
      this.after.show(sourceOf(after), follows ? after.scene.damage : null);
    }
    if (!before) this.before.clear();
    else if (before !== old?.before) {
      this.before.show({ ...sourceOf(before), region: before.scene.damage ?? undefined }, null);
    }
    if (!before || ghosts.length === 0) this.ghosts.clear();
    else if (before !== old?.before || ghosts !== old.ghosts) {
      const [only, region] = [ghosts.map(({ thing }) => thing), ghosts.map(({ rect }) => rect)];
      this.ghosts.show({ ...sourceOf(before), only, region }, null);
    }
    if (lift?.things !== old?.lift?.things) {
      this.lifted.clear();
      this.beneath.clear();
      if (lift && after) {
        const ids = lift.things.map(({ id }) => id);
        this.lifted.show(
          { ...sourceOf(after), only: ids, region: lift.things.map(({ rect }) => rect) },
          null,
        );
        this.beneath.show({ ...sourceOf(after), without: ids }, null);
      }
    }
    return newScenes;
  }

  clear(): void {
    for (const layer of [this.after, this.before, this.ghosts, this.lifted, this.beneath]) layer.clear();
  }

  /** Aims the layers that the picture needs, and lists them by importance. */
  aim(lens: Lens): TileLayer[] {
    const picture = this.#picture;
    const needed = [this.after, picture?.layout === "after" ? this.ghosts : this.before];
    for (const layer of needed) layer.look(lens.view, lens.scale);
    if (picture?.lift) {
      this.lifted.look(lens.carrying(picture.lift.by).view, lens.scale);
      this.beneath.look(lens.view, lens.scale);
      if (picture.lift.state === "held") needed.unshift(this.lifted, this.beneath);
    }
    return needed;
  }

  /** Paints one pane, `width` by `height` device pixels. Returns false if it left a gap. */
  paint(context: Context, lens: Lens, picture: Picture, side: Side, width: number, height: number): boolean {
    const { after, layout, mix, lift, overlay } = picture;
    // What begins on one lap can reach into the next.
    const laps = after?.lap ? lens.laps(after.lap, after.lap / 2) : [lens];
    const pane = { context, lens, laps, side, picture };
    const whole = paintTiles(context, lens, this.after);
    if (side === "after") overlay?.paintIntoTiles?.(pane);
    const paintBefore = (upTo: number, opacity: number): void => {
      context.save();
      clip(context, [{ x: 0, y: 0, width: upTo, height }]);
      if (opacity === 1) this.#blankWhatDiffers(context, lens, picture);
      paintTiles(Object.assign(context, { globalAlpha: opacity }), lens, this.before);
      context.restore();
    };
    if (side === "before") paintBefore(width, 1);
    else if (layout === "swipe") paintBefore(Math.round(width * mix), 1);
    else if (layout === "onion") paintBefore(width, mix);
    else if (layout === "after") this.#paintLoose(context, lens, this.ghosts, GHOST_OPACITY);
    // Many things that are lifted tile by tile would show twice over.
    if (lift && (lift.held.length === 1 || this.beneath.complete)) {
      paintTiles(context, lens, this.beneath);
      this.#paintLoose(context, lens.carrying(lift.by), this.lifted, 0.92);
    }
    overlay?.paintBelowBoxes?.(pane);
    for (const own of laps) paintOverlay(context, own, picture, side);
    if (overlay?.paintMarks) overlay.paintMarks(pane);
    else paintMarks(pane, picture.marks);
    overlay?.paintOnTop?.(pane);
    if (side === "after") for (const own of laps) paintPins(context, own, picture.pins);
    return whole;
  }

  /** Until the before's tiles arrive, the after must not pass for it. */
  #blankWhatDiffers(context: Context, lens: Lens, { before }: Picture): void {
    if (!before) return;
    context.fillStyle = before.scene.background;
    for (const rect of before.scene.damage ?? [lens.view]) {
      const { x, y, width, height } = lens.rect(rect);
      context.fillRect(x, y, width, height);
    }
  }

  /** Paints things that were drawn alone, without the lines that run from them. */
  #paintLoose(context: Context, lens: Lens, layer: TileLayer, opacity: number): void {
    if (!layer.source?.region) return;
    context.save();
    context.globalAlpha = opacity;
    paintTiles(context, lens, layer);
    context.restore();
  }
}

function sourceOf({ scene, lap }: Shown): Source {
  return { scene: scene.handle, bounds: scene.bounds, lap: lap ?? null };
}
