import type { Point, Rect, Side } from "../../backend/wire";
import { clamp, grown, overlaps } from "../../viewport/geometry";
import type { Lens } from "../../viewport/lens";
import { ACCENT, INK, PIN_FILL } from "../../viewport/paint-overlay";
import { DOUBTS } from "../fidelity";
import type { Patch } from "../../viewport/pixels";
import type { DoubtMark, WindowPicture } from "./picture";

type Context = CanvasRenderingContext2D;

/** In CSS pixels. */
const HANDLE = 7;
const LABEL_HEIGHT = 17;

export function paintPatches(context: Context, lens: Lens, patches: Patch[]): void {
  // A bitmap that has been closed has no size.
  for (const { rect, image } of patches.filter(({ image }) => image.width > 0)) {
    const { x, y, width, height } = lens.rect(rect);
    context.drawImage(image, x, y, width, height);
  }
}

export function paintDoubts(context: Context, lens: Lens, marks: DoubtMark[]): void {
  for (const { doubt, rect, extent } of marks.filter(({ rect }) => overlaps(rect, lens.view))) {
    const [box, { color, shape }] = [lens.rect(rect), DOUBTS[doubt]];
    const side = (extent === "font" ? 5 : clamp(lens.zoom * 12, 6, 9)) * lens.ratio;
    if (extent === "whole") frame(context, lens.ratio, box, `${color}80`, 1, 3);
    const path = new Path2D(shape);
    context.save();
    context.globalAlpha = extent === "font" ? 0.65 : 1;
    // Clear of the first letter.
    context.translate(box.x - (extent === "whole" ? side / 2 : side + lens.ratio), box.y - side / 2);
    context.scale(side / 10, side / 10);
    Object.assign(context, { strokeStyle: INK, fillStyle: color, lineWidth: 2.5, lineJoin: "round" });
    context.stroke(path);
    context.fill(path, "evenodd");
    context.restore();
  }
}

/** Square and on the very edge, since here single pixels matter. */
export function paintSelection(context: Context, lens: Lens, picture: WindowPicture, side: Side): void {
  const { ratio } = lens;
  const { hovered, parent, handles } = picture;
  if (parent && side === "after") frame(context, ratio, lens.rect(parent), `${ACCENT}59`, 1, 2);
  if (hovered) frame(context, ratio, lens.rect(hovered.rect), ACCENT, 1, hovered.isDashed ? 4 : 0);
  for (const { rect, isDashed, label } of picture.selected[side]) {
    const box = lens.rect(rect);
    frame(context, ratio, grown(box, Math.round(ratio)), `${INK}99`, 1, 0);
    frame(context, ratio, box, ACCENT, 1, isDashed ? 4 : 0);
    if (label)
      paintLabel(context, ratio, label, { x: box.x + box.width / 2, y: box.y + box.height + 7 * ratio });
  }
  for (const handle of handles) {
    const [{ x, y }, length] = [lens.point(handle), Math.round((HANDLE - 2) * ratio)];
    const box = { x: x - Math.ceil(length / 2), y: y - Math.ceil(length / 2), width: length, height: length };
    context.fillStyle = "#ffffff";
    context.fillRect(box.x, box.y, length, length);
    frame(context, ratio, box, PIN_FILL, 1, 0);
  }
}

/** Around `box`, covering none of it. */
function frame(context: Context, ratio: number, box: Rect, color: string, width: number, dash: number): void {
  const { x, y, width: across, height: down } = grown(box, Math.round(width * ratio) / 2);
  context.strokeStyle = color;
  context.lineWidth = Math.round(width * ratio);
  context.setLineDash(dash ? [dash * ratio, dash * ratio] : []);
  context.strokeRect(x, y, across, down);
  context.setLineDash([]);
}

function paintLabel(context: Context, ratio: number, text: string, top: Point): void {
  context.font = `500 ${11 * ratio}px "Inter Variable", sans-serif`;
  const [width, height] = [Math.ceil(context.measureText(text).width + 10 * ratio), LABEL_HEIGHT * ratio];
  context.beginPath();
  context.roundRect(Math.round(top.x - width / 2), Math.round(top.y), width, height, 3 * ratio);
  context.fillStyle = PIN_FILL;
  context.fill();
  Object.assign(context, { fillStyle: "#ffffff", textAlign: "center", textBaseline: "middle" });
  context.fillText(text, top.x, top.y + height / 2 + ratio / 2);
}
