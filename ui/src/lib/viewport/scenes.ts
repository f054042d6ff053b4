import type { Comparison, SceneOptions } from "../backend/wire";
import type { Mod } from "../mod/mod.svelte";
import type { Shown } from "./picture";

/** The scenes of one view, with the comparison that they show. */
export interface Scenes {
  after: Shown;
  /** Null when there is nothing to compare, or the view exists on one side only. */
  before: Shown | null;
  comparison: Comparison | null;
}

export interface SceneQuestion {
  view: string;
  options: SceneOptions;
  comparison: Comparison | null;
}

/** `shown` is on the canvas now: only the tiles in which the new scene differs from it are fetched. */
export async function fetchScenes(
  workspace: Mod,
  { view, options, comparison }: SceneQuestion,
  shown: Shown | undefined,
): Promise<Scenes> {
  const manner = workspace.areaOf(view).canvas;
  const build = (snapshot: number | null, base: Shown | undefined): Promise<Shown> => {
    const previous = base?.view === view ? base.scene.handle : null;
    const fetch = async (options: SceneOptions): Promise<Shown> => {
      const scene = await workspace.call("scene", { snapshot, view, options, previous });
      return {
        view,
        snapshot,
        scene,
        against: previous,
        lap: manner?.wraps ? scene.bounds.width : undefined,
      };
    };
    const after = base === shown ? undefined : base;
    return manner?.fetchSide?.({ source: { snapshot, view }, options, after, fetch }) ?? fetch(options);
  };
  const buildIfThere = (snapshot: number, base: Shown | undefined): Promise<Shown | null> =>
    build(snapshot, base).catch(async (error: unknown) => {
      const views = await workspace.call("views", { snapshot });
      if (views.some(({ id }) => id === view)) throw error;
      return null;
    });

  if (!comparison) return { after: await build(null, shown), before: null, comparison };
  const after = await buildIfThere(comparison.after, shown);
  if (!after) return { after: await build(comparison.before, shown), before: null, comparison };
  return { after, before: await buildIfThere(comparison.before, after), comparison };
}
