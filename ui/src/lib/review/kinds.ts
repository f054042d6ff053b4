import type { ChangeKind } from "../backend/wire";

export interface KindLook {
  label: string;
  /** The same in both themes. Text uses the theme's variable of the kind's name. */
  color: string;
  /** SVG paths in a box of 16: a filled outline and a stroked sign, so that hue is never the only cue. */
  shape: string;
  sign: string;
}

export const KINDS: Record<ChangeKind, KindLook> = {
  added: {
    label: "Added",
    color: "#4ad295",
    shape: "M8 .5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15z",
    sign: "M8 4.75v6.5M4.75 8h6.5",
  },
  moved: {
    label: "Moved",
    color: "#54bdf7",
    shape: "M2.5 1.5h7.7q.8 0 1.3.7l4 5q.5.8 0 1.6l-4 5q-.5.7-1.3.7H2.5q-2 0-2-2v-9q0-2 2-2z",
    sign: "M4 8h6.5M8 5.25 10.75 8 8 10.75",
  },
  changed: {
    label: "Changed",
    color: "#f3b94d",
    shape: "M6.7.6q1.3-1.2 2.6 0l6.1 6.1q1.2 1.3 0 2.6l-6.1 6.1q-1.3 1.2-2.6 0L.6 9.3q-1.2-1.3 0-2.6z",
    sign: "M4.75 8.75Q6.2 5.75 8 8t3.25-.75",
  },
  removed: {
    label: "Removed",
    color: "#ff8080",
    shape: "M3 1h10q2 0 2 2v10q0 2-2 2H3q-2 0-2-2V3q0-2 2-2z",
    sign: "M4.75 8h6.5",
  },
};

export const KIND_ORDER: ChangeKind[] = ["added", "moved", "changed", "removed"];
