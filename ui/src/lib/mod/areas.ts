import type { Component } from "svelte";
import type { Comparison, Finding, Mark, ViewSummary } from "../backend/wire";
import type { Choice } from "../commands/choices";
import type { CommandId, Commands } from "../commands/command";
import type { Hint } from "../parts/hints";
import type { Dialogs } from "../state/app.svelte";
import type { WAIT } from "../state/resource.svelte";
import type { Manner } from "../viewport/manner";
import type { SceneQuestion } from "../viewport/scenes";

/**
 * What an area of a mod adds to the generic canvas, which needs none of it. It is made by the default export
 * of `area.ts`, in the folder named as the prefix of its views. What changes is given as a getter.
 */
export interface Area extends OnStage {
  commands?: Commands;
  dialogs?: Dialogs;
  canvas?: Manner;
  /** In place of the canvas, whichever view is on the stage. With a title, also of the bar and the panel. */
  readonly cover?: { View: Component; title?: string } | null;
  /** Any view has been asked for, so its cover must go. */
  uncover?(): void;
  /** Something is under way that an agent's work must not interrupt. */
  readonly inUse?: boolean;
  readonly isBusy?: boolean;
  /** Esc has something to put away. */
  readonly canStepOut?: boolean;
  /** Returns false to let Esc clear the selection first. */
  stepOut?(): boolean;

  /** Of a mod's views, one with the lowest opens first. By default 0. */
  rank?(view: ViewSummary): number;
  /** What a view's count counts. */
  things?: [one: string, many: string];
  /** How many of this view's group the sidebar lists at first. */
  listed?(view: ViewSummary): number;
  /** A button beside its first heading there, which opens a cover. */
  listCommand?: CommandId;
  /** In the source view, for each file that is not text. */
  Binary?: Component<{ comparison: Comparison; path: string }>;
  /** Goes to one of a change's `marks`. */
  showMark?(mark: Mark, marks: Mark[]): void;
  /** The camera is about to go to these things of one of its views. */
  reveal?(view: string, things: string[]): void;
  /** A review opens on this view, which may be another area's. */
  introduce?(view: string): void;
}

/** These count while one of its views is on the stage. */
interface OnStage {
  /** Above the canvas. */
  Bar?: Component;
  /** What the toolbar calls the scene's variants. Null if the bar offers them. */
  variantName?: string | null;
  /** In the toolbar, after the title. */
  Tools?: Component;
  /** Over the canvas. */
  Controls?: Component;
  /** Under the canvas. */
  Foot?: Component;
  /** At the end of the status bar. */
  Status?: Component;
  /** In place of `inspector/Details.svelte`. */
  Panel?: Component;
  /** In the inspector: under its heading, and above the facts. */
  Actions?: Component;
  Facts?: Component;
  /** Rows that stand in for the facts with these labels. */
  readonly editedFacts?: { labels: string[]; Rows: Component<{ thing: string }> } | null;

  /** What a newcomer needs to read the picture. */
  readonly legend?: string;
  hints?: Hint[];
  /** Something to ask of an agent about several things. */
  request?: string;
  /** What the keys do on the canvas, for a screen reader. */
  readonly keysHint?: string;
  readonly cursor?: string | null;
  /** The thing that the pointer is on, where that is not the hovered one. */
  readonly pointedAt?: string;
  /** Returns whether it used the key. */
  takeKey?(event: KeyboardEvent): boolean;
  /** It may mend a view that cannot be drawn. */
  resetCommand?: CommandId;

  /** The ways to show the view, for the palette. */
  options?: { prompt: string; choices(): Choice[] };
  thingChoices?(): Choice[];
  /** What it changes in the usual question for a scene. */
  question?(usual: SceneQuestion): SceneQuestion | typeof WAIT;
  /** Writes the fixes of findings. Absent while nothing can be edited. */
  readonly fix?: (findings: Finding[]) => Promise<void>;
}
