import type { Point, Rect, Side } from "../backend/wire";
import { grown, overlaps, shifted } from "./geometry";
import type { Lens } from "./lens";
import type { Lift, Picture, Pin } from "./picture";

type Context = CanvasRenderingContext2D;

export const INK = "#101116";
export const ACCENT = "#aba3ff";
export const PIN_FILL = "#6558e8";
/** In CSS pixels. */
export const PIN_RADIUS = 11;

/** What the person does to the picture: hover, selection, and the box they drag out. */
export function paintOverlay(context: Context, lens: Lens, picture: Picture, side: Side): void {
  const ring = (rect: Rect, gap: number, color: string, style: OutlineStyle): void => {
    if (!overlaps(rect, lens.view)) return;
    outline(context, lens.ratio, grown(lens.rect(rect), Math.round(gap * lens.ratio)), color, style);
  };
  for (const rect of picture.spotlit) ring(rect, 6, "#ffffff", { width: 2, dash: 6 });
  if (picture.lift && !picture.overlay?.showsSelection) {
    paintLanding(picture.lift, ring);
  } else {
    if (picture.hovered) ring(picture.hovered, 0, "#ffffff55", { width: 1, fill: "#ffffff0d" });
    for (const rect of picture.selected[side]) ring(rect, 3, ACCENT, { width: 2 });
  }
  if (picture.box) ring(picture.box, 0, ACCENT, { width: 1, fill: `${ACCENT}1f` });
}

export function paintPins(context: Context, lens: Lens, pins: Pin[]): void {
  for (const pin of pins) {
    const style = { width: 1, dash: 5, fill: `${ACCENT}0f` };
    if (pin.isRegion) outline(context, lens.ratio, lens.rect(pin.rect), ACCENT, style);
    paintPin(context, lens, pin);
  }
}

/** The scene point at the middle of a pin's head. */
export function pinHead({ rect }: Pin, zoom: number): Point {
  // A pin at a point is in the middle of a state, where its name is written too.
  const lift = rect.height === 0 ? PIN_RADIUS + 10 : PIN_RADIUS - 6;
  return { x: rect.x + rect.width + (PIN_RADIUS - 6) / zoom, y: rect.y - lift / zoom };
}

interface OutlineStyle {
  /** In CSS pixels, as `dash` is. */
  width: number;
  dash?: number;
  fill?: string;
}

export function outline(
  context: Context,
  ratio: number,
  box: Rect,
  color: string,
  style: OutlineStyle,
): void {
  const width = Math.round(style.width * ratio);
  const { x, y, width: across, height: down } = grown(box, -width / 2);
  context.beginPath();
  context.roundRect(x, y, across, down, Math.max(0, Math.min(8 * ratio, across / 8)));
  if (style.fill) {
    context.fillStyle = style.fill;
    context.fill();
  }
  context.strokeStyle = color;
  context.lineWidth = width;
  context.setLineDash(style.dash ? [style.dash * ratio, style.dash * ratio * 0.8] : []);
  context.stroke();
  context.setLineDash([]);
}

function paintLanding(
  lift: Lift,
  ring: (rect: Rect, gap: number, color: string, style: OutlineStyle) => void,
): void {
  const held = new Set(lift.held);
  for (const thing of lift.things.filter(({ covered }) => !covered)) {
    const rect = shifted(thing.rect, lift.snapped);
    if (held.has(thing)) ring(rect, 3, ACCENT, { width: 2, fill: `${ACCENT}1a` });
    else ring(rect, 0, `${ACCENT}88`, { width: 1, dash: 4 });
  }
}

function paintPin(context: Context, lens: Lens, pin: Pin): void {
  const { x, y } = lens.point(pinHead(pin, lens.zoom));
  const radius = PIN_RADIUS * lens.ratio;
  context.beginPath();
  context.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, [radius, radius, radius, 2]);
  context.fillStyle = PIN_FILL;
  context.fill();
  context.strokeStyle = context.fillStyle = "#ffffff";
  context.lineWidth = 1.5 * lens.ratio;
  context.stroke();
  context.font = `600 ${11 * lens.ratio}px "Inter Variable", sans-serif`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.fillText(pin.label, x, y + lens.ratio / 2);
}
