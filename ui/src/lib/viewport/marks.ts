import type { Change, ChangeKind, Rect, Thing } from "../backend/wire";
import { KIND_ORDER } from "../review/kinds";
import { grown } from "./geometry";
import type { Ghost } from "./picture";
import { thingsIn } from "./things";

/** All that a comparison does to one thing. */
export interface ThingMark {
  thing: string;
  /** In the order of `KIND_ORDER`. The first gives the outline its look. */
  kinds: [ChangeKind, ...ChangeKind[]];
  before: Rect | null;
  after: Rect | null;
  /** It only went along with another thing. */
  carried: boolean;
}

export function marksIn(view: string, changes: Change[]): ThingMark[] {
  const byThing = new Map<string, ThingMark>();
  for (const { kind, marks } of changes) {
    for (const { thing, before, after, carried } of marks.filter((mark) => mark.view === view)) {
      const known = byThing.get(thing);
      if (!known) {
        byThing.set(thing, { thing, kinds: [kind], before, after, carried });
        continue;
      }
      if (known.carried && !carried) known.kinds = [kind];
      else if (!carried && !known.kinds.includes(kind)) known.kinds.push(kind);
      known.kinds.sort((a, b) => KIND_ORDER.indexOf(a) - KIND_ORDER.indexOf(b));
      known.carried &&= carried;
      known.before ??= before;
      known.after ??= after;
    }
  }
  return [...byThing.values()];
}

export function hasMoved({ before, after }: ThingMark): boolean {
  return before !== null && after !== null && (before.x !== after.x || before.y !== after.y);
}

/** The marks whose old place is now empty. A ghost over another thing would make both unreadable. */
export function ghostsOf(marks: ThingMark[], things: Thing[]): Ghost[] {
  return marks.flatMap((mark) => {
    const { thing, before, after } = mark;
    if (!before || (after && !hasMoved(mark))) return [];
    const core = grown(before, -Math.min(before.width, before.height) / 4);
    return thingsIn(things, core).length === 0 ? [{ thing, rect: before }] : [];
  });
}
