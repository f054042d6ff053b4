import type { Change, Rect, SceneOptions, Thing } from "../backend/wire";
import type { Framing } from "./framing";
import type { Handling } from "./handling";
import type { ThingMark } from "./marks";
import type { Ghost, Lift, Overlay, Shown } from "./picture";

/** How the canvas treats an area's scenes, where that is not the usual way. It counts while one of them is drawn. */
export interface Manner {
  /** The scene repeats from west to east. */
  wraps?: boolean;
  /** Its scenes are filled with colour, where others are mostly ground. */
  isDense?: boolean;
  /** The minimap shows only from closer than this zoom. */
  minimapAbove?: number;
  framing?: Framing;
  handling?: Handling;
  readonly overlay?: Overlay | null;

  /** Fetches one side of a view, if that takes more than its scene. */
  fetchSide?(order: SideOrder): Promise<Shown>;
  /** Moves a comparison's marks to where they lie in the scene that is drawn. */
  placeMarks?(marks: ThingMark[]): ThingMark[];
  /** Those that the camera should keep in sight. */
  framedMarks?(marks: ThingMark[]): ThingMark[];
  ghosts?(marks: ThingMark[], things: Thing[]): Ghost[];
  /** The legend's entry for what only went along with `changes`. */
  carried?(changes: Change[]): { label: string; isHatched: boolean } | null;
  /** Where a comment on a thing is pinned, given its box. */
  pinPlace?(thing: string, box: Rect | undefined): Rect | undefined;
  /** Goes to a finding that has a pixel. */
  showPixel?(pixel: [x: number, y: number], symbol: string | undefined): void;

  /** A drag lifts the whole selection, and not only the thing under the pointer. */
  liftsSelection?: boolean;
  /** In place of the area's `dropThing`. */
  writeMove?(lift: Lift, view: string): Promise<void>;
}

export interface SideOrder {
  source: Pick<Shown, "snapshot" | "view">;
  options: SceneOptions;
  /** When the before of a comparison is ordered: its after. */
  after?: Shown;
  /** The usual way. */
  fetch: (options: SceneOptions) => Promise<Shown>;
}
