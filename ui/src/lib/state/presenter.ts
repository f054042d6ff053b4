/** All that the shared shell and review know about a kind of workspace. */
import type { Anchor, Change, Comparison, Finding, Policy } from "../backend/wire";
import type { Choice } from "../commands/choices";
import type { Mode } from "../review/review.svelte";
import type { Finder } from "./app.svelte";

/** Puts things before the person: on a mod's canvas, or on a wiki's pages. */
export interface Presenter {
  /** The person is busy there, so an agent's work has to wait. */
  readonly inUse: boolean;
  readonly loading: boolean;
  /** The comparison on show can be drawn as more than its source. */
  readonly pictured: boolean;
  /** Why it has not been drawn yet, in words. */
  readonly undrawn: string;
  /** A stale proposal can be approved without its conflicting part. */
  readonly approvesStale: boolean;
  /** Changes are listed in the order in which they come. */
  readonly keepsOrder: boolean;
  /** Of what is on show. Absent for a kind that is never checked. */
  readonly findings?: { value: Finding[] | null; error: string | null; loading?: boolean };
  readonly hasSelection: boolean;
  /** What agents that connect here may do. */
  readonly access: Level;
  /** Rows for Settings. */
  readonly facts: [label: string, value: string][];
  /** Of the finder that lists the ways to show the present view. */
  readonly optionsPrompt?: string;
  /** Writes the fixes of findings. Absent while nothing can be edited. */
  readonly fix?: (findings: Finding[]) => Promise<void>;

  clearSelection(): void;
  /** Goes to the changes of a comparison that has just been opened. */
  introduce(comparison: Comparison): void;
  /** The names of what it changes, for a proposal that has no title. */
  placesOf?(comparison: Comparison): string[];
  depicts(change: Change): boolean;
  /** Absent if every path of a diff names a file. */
  isFile?(path: string): boolean;
  showChange(change: Change): void;
  showAnchor(anchor: Anchor): void;
  /** Points at something for an agent. */
  spotlight(view: string, things: string[]): void;
  anchorOfSelection(): Anchor | null;
  labelOf(thing: string): string;
  /** Null if its place cannot be shown. */
  wayTo(finding: Finding): (() => void) | null;
  /** What the palette offers at once, to be narrowed by the query, and what it has to ask for. */
  choices(finder: Finder, hasQuery: boolean): Choice[];
  search?(finder: Finder, query: string): Promise<Choice[]>;
}

export interface Level {
  label: string;
  meaning: string;
}

export interface Wording {
  /** What one is called, such as "mod". */
  noun: string;
  modes: Partial<Record<Mode, string>>;
  /** The third tab of a review. */
  inspector: string;
  commentHint: string;
  prompts: Record<"things" | "views", string>;
  written: string;
  undo: string;
  undone: string;
  ceilings: Partial<Record<Policy, Level>>;
  noCeiling: string;
  /** How an agent is given more or less leave, for the Connect dialog. */
  accessHint: string;
  /** Its proposals run code, whole and once, where the others write files. */
  runs?: boolean;
}
