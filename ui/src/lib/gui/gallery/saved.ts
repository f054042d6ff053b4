import type { SavedScenario } from "../../backend/wire";
import type { Mod } from "../../mod/mod.svelte";
import { sideScene } from "../../viewport/pixels";
import type { Draft } from "../scenario";
import type { Entries, Entry, Sides } from "./exhibits";

/** Saved scenarios as entries of a gallery. They come with no fingerprint, so their scenes are compared. */
export async function savedEntries(mod: Mod, sides: Sides, saved: SavedScenario[]): Promise<Entries> {
  const [after, before]: [Entry[], Entry[]] = [[], []];
  for (const { name, scenario: stored } of saved) {
    const scenario = { ...(stored as Draft), id: name };
    const look = JSON.stringify([scenario, sides, mod.app.stamps.files]);
    const entry: Entry = { group: "scenario", label: name, scenario, look };
    after.push(entry);
    before.push(
      (await isAlike(mod, sides, scenario).catch(() => false)) ? entry : { ...entry, look: `before ${look}` },
    );
  }
  return { after, before: sides.before === null ? null : before };
}

async function isAlike(mod: Mod, { view, after, before }: Sides, scenario: Draft): Promise<boolean> {
  if (before === null) return true;
  const { handle } = await sideScene(mod, { view, snapshot: after }, scenario, null, null);
  const { damage } = await sideScene(mod, { view, snapshot: before }, scenario, null, handle);
  return damage?.length === 0;
}
