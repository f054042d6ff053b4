import type { Point, Rect, SceneInfo, Side, Thing } from "../backend/wire";
import type { ThingMark } from "./marks";

export interface Shown {
  view: string;
  scene: SceneInfo;
  /** The handle of the scene against which `scene.damage` was taken. */
  against: number | null;
}

/** How the two scenes of a comparison share the canvas. `after` is also how a lone scene is shown. */
export type Layout = "after" | "before" | "swipe" | "onion" | "sideBySide";

/** Things that the person has picked up. */
export interface Lift {
  leader: Thing;
  things: Thing[];
  /** The handle of the scene that they were lifted from. */
  scene: number;
  by: Point;
  /** Where they would land. */
  snapped: Point;
  /** They are let go, and rest in the new place until its tiles arrive. */
  dropped: boolean;
}

export interface Pin {
  /** Null for the comment that is being written. */
  comment: number | null;
  label: string;
  rect: Rect;
  isRegion: boolean;
}

/** All that the canvas shows. */
export interface Picture {
  after: Shown | null;
  before: Shown | null;
  /** A newer scene is on its way. */
  loading: boolean;
  layout: Layout;
  /** From 0 to 1: where the swipe divides, or how much of the before shows in onion skin. */
  mix: number;
  marks: ThingMark[];
  ghosts: { thing: string; rect: Rect }[];
  selected: Record<Side, Rect[]>;
  hovered: Rect | null;
  /** What an agent asked to show. */
  spotlit: Rect[];
  pins: Pin[];
  /** The box that is being dragged out. */
  box: Rect | null;
  lift: Lift | null;
}
