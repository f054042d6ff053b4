import type { Comparison, Point, Rect, SceneInfo, Side, Thing } from "../backend/wire";
import type { Lens } from "./lens";
import type { ThingMark } from "./marks";

export interface Shown {
  view: string;
  /** Null for the files on disk. */
  snapshot: number | null;
  scene: SceneInfo;
  /** The handle of the scene against which `scene.damage` was taken. */
  against: number | null;
  /** The width after which the scene repeats, if it does. */
  lap?: number;
}

/** How the two scenes of a comparison share the canvas. `after` is also how a lone scene is shown. */
export type Layout = "after" | "before" | "swipe" | "onion" | "sideBySide";

/** Things that the person has picked up. */
export interface Lift {
  leader: Thing;
  /** The leader, and on a tree the rest of the selection. */
  held: Thing[];
  /** Those, and all that follow them. */
  things: Thing[];
  by: Point;
  /** Where they would land. */
  snapped: Point;
  /** Once let go, they rest in the new place until it is written and its tiles have arrived. */
  state: "held" | "dropped" | "written";
}

export interface Pin {
  /** Null for the comment that is being written. */
  comment: number | null;
  label: string;
  rect: Rect;
  isRegion: boolean;
}

/** A thing that is drawn faintly at its old place. */
export interface Ghost {
  thing: string;
  rect: Rect;
}

/** One pane of one frame, as it is being painted. */
export interface Pane {
  context: CanvasRenderingContext2D;
  lens: Lens;
  /** One lens for each repeat of the scene that can reach into the pane. */
  laps: Lens[];
  side: Side;
  picture: Picture;
}

/** What an area paints over its tiles, from the bottom up. A new one makes a new frame. */
export interface Overlay {
  /** Some of it is still on its way. */
  loading?: boolean;
  /** It takes the place of the boxes of the selection, the hover and a lift's landing. */
  showsSelection?: boolean;
  /** It takes the place of the boxes of what an agent asked to show. */
  showsSpotlight?: boolean;
  /** As part of the after's tiles, so that the before can cover it. */
  paintIntoTiles?(pane: Pane): void;
  paintBelowBoxes?(pane: Pane): void;
  /** In place of the usual marks. */
  paintMarks?(pane: Pane): void;
  paintOnTop?(pane: Pane): void;
}

/** All that the canvas shows. */
export interface Picture {
  after: Shown | null;
  before: Shown | null;
  comparison: Comparison | null;
  /** A newer scene is on its way. */
  loading: boolean;
  layout: Layout;
  /** From 0 to 1: where the swipe divides, or how much of the before shows in onion skin. */
  mix: number;
  marks: ThingMark[];
  ghosts: Ghost[];
  selected: Record<Side, Rect[]>;
  hovered: Rect | null;
  /** What an agent asked to show. */
  spotlit: Rect[];
  pins: Pin[];
  /** The box that is being dragged out. */
  box: Rect | null;
  lift: Lift | null;
  overlay: Overlay | null;
}

/** One scene, with nothing marked on it. */
export function plainPicture(after: Shown | null): Picture {
  return {
    after,
    before: null,
    comparison: null,
    loading: false,
    layout: "after",
    mix: 0,
    marks: [],
    ghosts: [],
    selected: { before: [], after: [] },
    hovered: null,
    spotlit: [],
    pins: [],
    box: null,
    lift: null,
    overlay: null,
  };
}
