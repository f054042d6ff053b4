import type { Point, Rect, Side, Thing } from "../backend/wire";

/** A point of the scene, and the side of a comparison on which it was touched. */
export interface Spot {
  point: Point;
  side: Side;
  thing: Thing | null;
}

/** A drag that an area has claimed. */
export interface Drag {
  begin?(): void;
  move(to: Spot, by: Point): void;
  release?(): void;
  /** In place of the usual click, if it was let go without moving. */
  click?(): void;
}

/** What an area makes of the pointer, the wheel and the arrow keys. A method that returns true has used the event. */
export interface Handling {
  /** `ghosts` are the things that are drawn at their old places. */
  thingAt?(point: Point, side: Side, ghosts: Thing[]): Thing | null;
  thingsIn?(box: Rect): string[];
  /** Those that the arrow keys walk among. Null to pan. */
  walk?(things: Thing[]): Thing[] | null;

  hover?(point: Point, side: Side): boolean;
  leave?(): void;
  wheel?(point: Point, travel: Point, event: WheelEvent): boolean;

  /** Null leaves a plain press to the usual box, lift or pan. */
  claim?(spot: Spot): Drag | "pan" | null;
  /** What a lift from there would move. */
  grasped?(spot: Spot): Thing | null;
  /** Any drag has begun, also one that it did not claim. */
  onDrag?(): void;
  cancel?(): void;

  /** Sees a click of any button first, even one on a pin. */
  interceptClick?(spot: Spot, event: PointerEvent): boolean;
  /** `pick` selects a thing or pins a comment to it, as a click usually does. */
  click?(spot: Spot, pick: (thing: string | null) => void): void;
  doubleClick?(spot: Spot): void;
}
