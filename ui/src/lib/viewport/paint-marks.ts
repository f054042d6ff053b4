import type { ChangeKind, Point, Rect } from "../backend/wire";
import { KINDS } from "../review/kinds";
import { around, centre, clamp, distance, grown, overlaps } from "./geometry";
import type { Lens } from "./lens";
import { hasMoved, type ThingMark } from "./marks";
import { INK, outline } from "./paint-overlay";
import type { Pane } from "./picture";

type Context = CanvasRenderingContext2D;

/** In CSS pixels. A thing narrower than this is replaced by its badge, since its picture says nothing. */
const TINY = 22;
const BADGE = 18;
const SMALLEST_BADGE = 7;

/** Marks changes in place. With `trails`, old places and the arrows from them are drawn too. */
export function paintMarks({ context, lens, side, picture: { layout } }: Pane, marks: ThingMark[]): void {
  if (layout === "swipe" || layout === "onion") return;
  const trails = layout === "after";
  const view = grown(lens.view, BADGE / lens.zoom);
  const visible = marks.filter((mark) => overlaps(around([mark.before, mark.after]) ?? view, view));
  if (trails) paintTrails(context, lens, visible.filter(hasMoved));
  const placed = visible.flatMap((mark) => {
    const rect = mark[side] ?? (trails ? mark.before : null);
    return rect && overlaps(rect, view) ? [{ mark, box: lens.rect(rect) }] : [];
  });
  for (const { mark, box } of placed) paintFrame(context, lens.ratio, mark, box);
  // Moves come in crowds, and must not bury the rarer kinds.
  const isMove = ({ mark }: { mark: ThingMark }): number => Number(mark.kinds.join() === "moved");
  placed.sort((a, b) => isMove(b) - isMove(a));
  for (const { mark, box } of placed) if (!mark.carried) paintBadges(context, lens.ratio, mark.kinds, box);
}

function paintFrame(context: Context, ratio: number, mark: ThingMark, box: Rect): void {
  const [kind] = mark.kinds;
  const { color } = KINDS[kind];
  if (box.width < TINY * ratio) {
    context.fillStyle = `${color}${mark.carried ? "99" : "55"}`;
    context.fillRect(box.x, box.y, Math.max(box.width, 2 * ratio), Math.max(box.height, 2 * ratio));
    return;
  }
  const width = mark.carried || box.width < 3 * TINY * ratio ? 1 : 2;
  const dash = kind === "removed" ? 5 : 0;
  outline(context, ratio, box, mark.carried ? `${color}99` : color, { width, dash, fill: `${color}14` });
}

function paintBadges(context: Context, ratio: number, kinds: ChangeKind[], box: Rect): void {
  if (box.width < TINY * ratio) {
    const side = Math.round(clamp(box.width, SMALLEST_BADGE * ratio, 14 * ratio));
    const image = badge(kinds.find((kind) => kind !== "moved") ?? "moved", side, ratio);
    const { x, y } = centre(box);
    context.drawImage(image, Math.round(x - image.width / 2), Math.round(y - image.height / 2));
    return;
  }
  const side = Math.round(clamp(box.width / 3, 12 * ratio, BADGE * ratio));
  kinds.forEach((kind, index) => {
    const image = badge(kind, side, ratio);
    const inset = Math.round(image.width / 3);
    context.drawImage(image, box.x - inset + index * image.width, box.y - inset);
  });
}

function paintTrails(context: Context, lens: Lens, moves: ThingMark[]): void {
  const { color } = KINDS.moved;
  const { ratio } = lens;
  const arrows = new Path2D();
  for (const { before, after, carried } of moves) {
    if (!before || !after) continue;
    const [from, to] = [lens.rect(before), lens.rect(after)];
    if (from.width >= 2 * TINY * ratio) outline(context, ratio, from, `${color}66`, { width: 1, dash: 4 });
    if (!carried) addArrow(arrows, centre(from), to, clamp(to.width / 8, 3 * ratio, 9 * ratio));
  }
  const width = clamp(lens.zoom * 3, 1, 2) * ratio;
  context.lineCap = context.lineJoin = "round";
  for (const [style, extra] of [
    [`${INK}aa`, 2 * ratio],
    [color, 0],
  ] as const) {
    context.strokeStyle = style;
    context.lineWidth = width + extra;
    context.stroke(arrows);
  }
  context.lineCap = "butt";
}

/** From `start` to the edge of `target`, so that the head does not hide the thing. */
function addArrow(path: Path2D, start: Point, target: Rect, head: number): void {
  const end = centre(target);
  const length = distance(start, end);
  if (length < 2 * head) return;
  const [dx, dy] = [(end.x - start.x) / length, (end.y - start.y) / length];
  const toEdge = Math.min(target.width / 2 / Math.abs(dx), target.height / 2 / Math.abs(dy));
  const reach = Math.max(length - toEdge - head / 3, 2 * head);
  const [x, y] = [start.x + dx * reach, start.y + dy * reach];
  path.moveTo(start.x, start.y);
  path.lineTo(x, y);
  path.moveTo(x - head * (dx + dy * 0.7), y - head * (dy - dx * 0.7));
  path.lineTo(x, y);
  path.lineTo(x - head * (dx - dy * 0.7), y - head * (dy + dx * 0.7));
}

const badges = new Map<string, HTMLCanvasElement>();

/** Drawn once for each size: copying hundreds of them costs far less than filling their paths. */
export function badge(kind: ChangeKind, side: number, ratio: number): HTMLCanvasElement {
  const key = `${kind} ${side} ${ratio}`;
  const known = badges.get(key);
  if (known) return known;
  const rim = Math.ceil(ratio);
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = side + 2 * rim;
  const context = canvas.getContext("2d");
  if (context) {
    const shape = new Path2D(KINDS[kind].shape);
    context.setTransform(side / 16, 0, 0, side / 16, rim, rim);
    context.lineCap = context.lineJoin = "round";
    context.strokeStyle = INK;
    context.lineWidth = (32 * rim) / side;
    context.stroke(shape);
    context.fillStyle = KINDS[kind].color;
    context.fill(shape);
    context.lineWidth = 1.8;
    if (side >= 10 * ratio) context.stroke(new Path2D(KINDS[kind].sign));
  }
  badges.set(key, canvas);
  return canvas;
}
