import type { Point, Rect, Side, Thing } from "../backend/wire";
import type { Mod } from "../mod/mod.svelte";
import { between, centre, distance } from "./geometry";
import type { Drag, Handling, Spot } from "./handling";
import { closestTo, wrapped } from "./laps";
import { PIN_RADIUS, pinHead } from "./paint-overlay";
import type { Picture } from "./picture";
import { CLICK_SLOP, DIRECTIONS, steerByKey, steerByWheel, travelOf } from "./steering";
import { nearest, neighbour, snapped, thingAt, thingsIn } from "./things";

/** In CSS pixels. */
const SMALLEST_HANDLE = 36;
const USUAL_HANDLING: Handling = {};

interface Press {
  drag: "pan" | "box" | "lift" | Drag;
  /** In the window's pixels. */
  start: Point;
  last: Point;
  origin: Spot;
  /** The left edge of the pane in which it began. */
  paneLeft: number;
  /** What a lift moves. */
  grasped: Thing | null;
  moved: boolean;
}

/** Turns the pointer, the wheel and the arrow keys on the canvas into camera moves, picks and drops. */
export class Gestures {
  /** While the space bar is held, every drag pans. */
  spaceHeld = false;
  #press: Press | null = null;

  constructor(
    private readonly workspace: Mod,
    private readonly host: HTMLElement,
    private readonly picture: () => Picture,
  ) {}

  down(event: PointerEvent): void {
    const [{ stage, conversation }, handling] = [this.workspace, this.#handling];
    const origin = this.#spot(event);
    const grasped = handling.grasped ? handling.grasped(origin) : origin.thing;
    // From afar a drag means panning, wherever it begins.
    const graspable =
      grasped?.draggable &&
      (grasped.rect.width * stage.zoom >= SMALLEST_HANDLE || stage.selection.includes(grasped.id));
    const claimed = event.button === 0 && !this.spaceHeld ? handling.claim?.(origin) : "pan";
    let drag: Press["drag"] = "pan";
    if (claimed) drag = claimed;
    else if (event.shiftKey || conversation.pinning) drag = "box";
    else if (graspable && stage.editable) drag = "lift";
    const start = { x: event.clientX, y: event.clientY };
    this.#press = {
      drag,
      start,
      last: start,
      origin,
      paneLeft: this.#paneLeft(event),
      grasped,
      moved: false,
    };
    stage.camera.claim();
    this.host.setPointerCapture(event.pointerId);
  }

  move(event: PointerEvent): void {
    const [{ stage }, press] = [this.workspace, this.#press];
    const point = stage.camera.toScene(this.#inPane(event, press?.paneLeft));
    if (!press) return this.#hover(point, this.#side(event));
    const now = { x: event.clientX, y: event.clientY };
    if (!press.moved && distance(now, press.start) < CLICK_SLOP) return;
    if (!press.moved) this.#begin(press);
    const [{ drag }, origin] = [press, press.origin.point];
    const by = { x: point.x - origin.x, y: point.y - origin.y };
    if (drag === "pan") stage.camera.drag(now.x - press.last.x, now.y - press.last.y);
    else if (drag === "box") stage.box = this.#onFirstLap(between(origin, point));
    else if (drag !== "lift")
      drag.move({ point, side: press.origin.side, thing: this.#thingAt(point, press.origin.side) }, by);
    else if (stage.lift)
      stage.lift = { ...stage.lift, by, snapped: snapped(by, this.picture().after?.scene.grid ?? null) };
    [press.last, press.moved] = [now, true];
  }

  up(event: PointerEvent): void {
    const { stage, conversation } = this.workspace;
    const [press, { box, lift, view }] = [this.#press, stage];
    this.#press = stage.box = null;
    if (!press || !view) return;
    const claimed = typeof press.drag === "string" ? null : press.drag;
    if (!press.moved) {
      if (claimed?.click) claimed.click();
      else this.#click(press.origin, view, event);
    } else if (claimed) {
      claimed.release?.();
    } else if (box) {
      const all = this.picture().after?.scene.things ?? [];
      const things = this.#handling.thingsIn?.(box) ?? thingsIn(all, box).map(({ id }) => id);
      if (conversation.pinning) conversation.begin({ kind: "region", view, rect: box, things });
      else stage.select(things);
    } else if (lift?.state === "held") {
      void stage.drop(lift.snapped);
    }
  }

  doubleClick(event: MouseEvent): void {
    if (!isAdding(event)) this.#handling.doubleClick?.(this.#spot(event));
  }

  leave(): void {
    this.workspace.stage.hovered = null;
    // The view may have changed under the pointer.
    for (const { canvas } of this.workspace.areas) canvas?.handling?.leave?.();
  }

  /** Returns whether a drag was under way. */
  cancel(): boolean {
    const { stage, areas } = this.workspace;
    const dragging = this.#press?.moved ?? stage.lift?.state === "held";
    for (const { canvas } of areas) canvas?.handling?.cancel?.();
    this.#press = stage.box = null;
    if (stage.lift?.state === "held") stage.lift = null;
    return dragging;
  }

  wheel(event: WheelEvent): void {
    const { camera } = this.workspace.stage;
    const at = this.#inPane(event);
    event.preventDefault();
    if (!this.#handling.wheel?.(camera.toScene(at), travelOf(event), event)) steerByWheel(camera, event, at);
  }

  /** Arrows walk from thing to thing, and with Shift they pan. */
  arrow(event: KeyboardEvent): void {
    const [{ stage }, handling] = [this.workspace, this.#handling];
    const [direction, scene, [current]] = [
      DIRECTIONS[event.key],
      this.picture().after?.scene,
      stage.selected,
    ];
    // Nudges are commands, which work wherever the keyboard is.
    if (!direction || !scene || event.altKey) return;
    event.preventDefault();
    stage.camera.claim();
    if (event.shiftKey) return steerByKey(stage.camera, direction);
    const things = handling.walk ? handling.walk(scene.things) : scene.things;
    if (!things) return steerByKey(stage.camera, direction);
    const next = current
      ? neighbour(things, current, direction)
      : nearest(things, centre(stage.camera.visible()));
    if (next) stage.find(next.id);
  }

  get #handling(): Handling {
    return this.workspace.stage.manner.handling ?? USUAL_HANDLING;
  }

  #hover(point: Point, side: Side): void {
    if (!this.#handling.hover?.(point, side)) this.workspace.stage.hovered = this.#thingAt(point, side);
  }

  #begin({ drag, grasped }: Press): void {
    this.#handling.onDrag?.();
    if (drag === "lift" && grasped) this.workspace.stage.pickUp(grasped);
    else if (typeof drag !== "string") drag.begin?.();
  }

  #click(spot: Spot, view: string, event: PointerEvent): void {
    const [{ stage, conversation }, handling, { point }] = [this.workspace, this.#handling, spot];
    if (handling.interceptClick?.(spot, event) || event.button !== 0) return;
    const pin = this.picture().pins.find(
      (pin) =>
        distance(closestTo(point.x, pinHead(pin, stage.zoom), stage.lap), point) * stage.zoom <= PIN_RADIUS,
    );
    if (pin && pin.comment !== null) return conversation.highlight(pin.comment);
    const adds = isAdding(event);
    const pick = (thing: string | null): void => {
      if (conversation.pinning) {
        const rect = this.#onFirstLap({ x: point.x - 12, y: point.y - 12, width: 24, height: 24 });
        return conversation.begin(
          thing ? { kind: "thing", view, thing } : { kind: "region", view, rect, things: [] },
        );
      }
      const kept = adds ? stage.selection.filter((id) => id !== thing) : [];
      stage.select(!thing || (adds && stage.selection.includes(thing)) ? kept : [...kept, thing]);
    };
    if (handling.click) handling.click(spot, pick);
    else pick(spot.thing?.id ?? null);
  }

  #spot(event: MouseEvent): Spot {
    const [point, side] = [this.workspace.stage.camera.toScene(this.#inPane(event)), this.#side(event)];
    return { point, side, thing: this.#thingAt(point, side) };
  }

  #onFirstLap(rect: Rect): Rect {
    return { ...rect, x: wrapped(rect.x, this.workspace.stage.lap) };
  }

  /** In the marked view, the ghost of a removed thing can be picked too. */
  #thingAt(point: Point, side: Side): Thing | null {
    const picture = this.picture();
    const [{ things }, handling] = [this.workspace.stage, this.#handling];
    const ghosts =
      picture.layout === "after" ? picture.ghosts.flatMap(({ thing }) => things.before.get(thing) ?? []) : [];
    if (handling.thingAt) return handling.thingAt(point, side, ghosts);
    return thingAt(picture[side]?.scene.things ?? [], point) ?? thingAt(ghosts, point);
  }

  #side({ clientX }: MouseEvent): Side {
    const { layout, mix } = this.picture();
    const { left, width } = this.host.getBoundingClientRect();
    const share = { after: 0, onion: 0, before: 1, sideBySide: 0.5, swipe: mix }[layout];
    return clientX - left < width * share ? "before" : "after";
  }

  #paneLeft(event: MouseEvent): number {
    const second = this.picture().layout === "sideBySide" && this.#side(event) === "after";
    return second ? this.host.clientWidth / 2 : 0;
  }

  #inPane(event: MouseEvent, paneLeft = this.#paneLeft(event)): Point {
    const { left, top } = this.host.getBoundingClientRect();
    return { x: event.clientX - left - paneLeft, y: event.clientY - top };
  }
}

function isAdding({ shiftKey, ctrlKey, metaKey }: MouseEvent): boolean {
  return shiftKey || ctrlKey || metaKey;
}
