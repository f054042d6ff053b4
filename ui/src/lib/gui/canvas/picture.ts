import type { Point, Rect, Side } from "../../backend/wire";
import type { Doubt } from "../fidelity";
import type { Patch } from "../../viewport/pixels";

/** What the page draws over a window's tiles. */
export interface WindowPicture {
  /** The frame of an animation, and a hovered button. */
  patches: Patch[];
  doubts: DoubtMark[];
  selected: Record<Side, Outlined[]>;
  hovered: Outlined | null;
  /** Of the selection, which gives it its meaning. */
  parent: Rect | null;
  handles: Point[];
}

export interface DoubtMark {
  doubt: Doubt;
  rect: Rect;
  /** How much of it is a guess. */
  extent: "whole" | "part" | "font";
}

export interface Outlined {
  rect: Rect;
  /** It is hidden, or has no size of its own. */
  isDashed: boolean;
  label: string;
}
