import { createContext } from "svelte";
import type { ViewSummary } from "../backend/wire";
import { counted } from "../parts/words";
import { byFolder } from "../state/kinds";
import type { Presenter, Wording } from "../state/presenter";
import { Resource } from "../state/resource.svelte";
import { Workspace } from "../state/workspace.svelte";
import { Stage } from "../viewport/stage.svelte";
import type { Area } from "./areas";
import { POLICIES } from "./policies";
import { modPresenter } from "./presenter";

export const [useMod, provideMod] = createContext<Mod>();

const GENERIC: Area = {};

const WORDING: Wording = {
  noun: "mod",
  modes: { changes: "Changes", swipe: "Swipe", onion: "Onion", sideBySide: "Side by side", source: "Source" },
  inspector: "Inspector",
  commentHint: "Pin one to a thing, a region or a line of source.",
  prompts: { things: "Find by title or id", views: "Go to a view" },
  written: "Written",
  undo: "Undo",
  undone: "Undone",
  ceilings: POLICIES,
  noCeiling: "Each agent has the policy that it was started with.",
  accessHint: "",
};

/** A workspace whose views are drawn on the canvas. Each area declares and sets the fields that hold its own state. */
export class Mod extends Workspace {
  readonly wording = WORDING;

  readonly views = new Resource({
    question: () => ({ snapshot: null }),
    fetch: (question) => this.call("views", question),
    stamp: () => this.app.stamps.files,
  });

  readonly stage: Stage = new Stage(this);

  readonly #areas: Map<string, Area> = areasOf(this);
  readonly areas: Area[] = [...this.#areas.values()];
  /** Of the view on the stage. */
  readonly area: Area = $derived(this.areaOf(this.stage.view));
  readonly cover: Area["cover"] = $derived(this.areas.find(({ cover }) => cover)?.cover);
  readonly presenter: Presenter = modPresenter(this);

  get isBusy(): boolean {
    return this.areas.some(({ isBusy }) => isBusy);
  }

  areaOf(view: string | null | undefined): Area {
    return this.#areas.get(view?.split(":")[0] ?? "") ?? GENERIC;
  }

  /** Such as "263 focuses". */
  sizeOf({ id, count }: ViewSummary): string {
    const [one, many] = this.areaOf(id).things ?? ["item", "items"];
    return counted(count, one, many);
  }

  /** Leaves any review, and shows a view as it is on disk. */
  browse(view: string): void {
    this.review.close();
    this.stage.view = view;
  }
}

function areasOf(mod: Mod): Map<string, Area> {
  const found = import.meta.glob<(mod: Mod) => Area>("../*/area.ts", { eager: true, import: "default" });
  return new Map([...byFolder(found)].map(([name, make]) => [name, make(mod)]));
}
