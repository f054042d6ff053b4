import { untrack } from "svelte";
import { isExpired, messageOf } from "../backend/backend";
import type { Point, Rect, Side, Thing, ViewSummary } from "../backend/wire";
import { ticked } from "../review/changes";
import { preferences } from "../state/preferences.svelte";
import { Resource, WAIT } from "../state/resource.svelte";
import { attempt } from "../state/toasts.svelte";
import type { Mod } from "../mod/mod.svelte";
import { Camera, type Pose } from "./camera";
import { USUAL_FRAMING } from "./framing";
import { around, encloses } from "./geometry";
import { aroundWrapped } from "./laps";
import type { Manner } from "./manner";
import { marksIn, type ThingMark } from "./marks";
import type { Lift } from "./picture";
import { fetchScenes, type SceneQuestion, type Scenes } from "./scenes";
import { byId, withFollowers } from "./things";

/** An expired scene is asked for again, but not more often than this. */
const RENEWAL_MS = 2000;
const PANE_MARGIN = 16;
const USUAL_MANNER: Manner = {};

/** Which view is on the canvas, where the camera is sent, and what the person has picked there. */
export class Stage {
  readonly camera = new Camera();
  /** The canvas has been laid out, so the camera can be aimed. */
  sized = $state(false);
  zoom = $state(1);
  selection = $state.raw<string[]>([]);
  hovered = $state.raw<Thing | null>(null);
  spotlit = $state.raw<string[]>([]);
  box = $state.raw<Rect | null>(null);
  lift = $state.raw<Lift | null>(null);
  variant = $state<string | null>(null);

  readonly #workspace: Mod;
  #chosen = $state<string | null>(null);
  #revealed = $state.raw<string[]>([]);
  #tileError = $state<string | null>(null);
  #renewedAt = -Infinity;
  /** What to do with the camera once the scene that was asked for is there. */
  #errand = $state.raw<(() => Pose | null) | null>(null);
  #cameraView: string | null = null;
  #framing = USUAL_FRAMING;
  /** The zoom that splitting the canvas took away, to give it back. */
  #split: { from: number; to: number } | null = null;
  readonly #poses: Record<string, Pose> = {};

  /** A comparison may hold a view that is not on disk yet. */
  readonly #comparedViews = new Resource({
    question: () => {
      const { review, views } = this.#workspace;
      const unknown = review.views.some((view) => !views.value?.some(({ id }) => id === view));
      return unknown && review.comparison ? { snapshot: review.comparison.after } : null;
    },
    fetch: (question) => this.#workspace.call("views", question),
    topic: () => this.#workspace.review.target,
  });

  readonly views: ViewSummary[] = $derived.by(
    () => this.#comparedViews.value ?? this.#workspace.views.value ?? [],
  );
  readonly #view: string | null = $derived.by(() => {
    const { review, info } = this.#workspace;
    const wanted = this.#chosen ?? preferences.views[info.root];
    if (wanted && review.views.includes(wanted)) return wanted;
    const rank = (view: ViewSummary): number => this.#workspace.areaOf(view.id).rank?.(view) ?? 0;
    const own = this.views
      .filter(({ inherited }) => !inherited)
      .sort((a, b) => rank(a) - rank(b) || b.count - a.count);
    return (this.views.find(({ id }) => id === wanted) ?? own[0] ?? this.views[0])?.id ?? null;
  });
  readonly summary: ViewSummary | undefined = $derived(this.views.find(({ id }) => id === this.#view));

  readonly scenes: Resource<SceneQuestion, Scenes> = new Resource<SceneQuestion, Scenes>({
    question: () => this.#question(),
    fetch: (question) => fetchScenes(this.#workspace, question, this.scenes.value?.after),
    stamp: () => this.#workspace.app.stamps.files,
    topic: ({ view }) => view,
    arrived: () => (this.#tileError = null),
  });

  readonly error: string | null = $derived(this.scenes.error ?? this.#tileError);
  /** Of the scene that is drawn, which may lag behind the view. */
  readonly manner: Manner = $derived.by(
    () => this.#workspace.areaOf(this.scenes.value?.after.view).canvas ?? USUAL_MANNER,
  );
  /** The width after which the scene repeats, if it does. */
  readonly lap: number | null = $derived(this.scenes.value?.after.lap ?? null);
  readonly things: Record<Side, Map<string, Thing>> = $derived({
    after: byId(this.scenes.value?.after.scene.things ?? []),
    before: byId(this.scenes.value?.before?.scene.things ?? []),
  });
  readonly selected: Thing[] = $derived(this.selection.flatMap((id) => this.thing(id) ?? []));
  readonly marks: ThingMark[] = $derived.by(() => {
    const scenes = this.scenes.value;
    const marks = scenes?.comparison ? marksIn(scenes.after.view, ticked(scenes.comparison)) : [];
    return this.manner.placeMarks?.(marks) ?? marks;
  });

  readonly findings = new Resource({
    question: () => {
      const shown = this.scenes.value?.after;
      return shown ? { snapshot: shown.snapshot, view: shown.view } : null;
    },
    fetch: (question) => this.#workspace.call("findings", question),
    stamp: () => this.#workspace.app.stamps.files + this.#workspace.app.stamps.log,
    topic: ({ view }) => view,
  });

  constructor(workspace: Mod) {
    this.#workspace = workspace;
    $effect(() => {
      const scenes = this.scenes.value;
      void this.#errand;
      if (scenes && this.sized && this.scenes.current) untrack(() => this.#aim(scenes));
    });
    $effect(() => {
      const selection = { view: this.view, things: this.selection, proposal: workspace.review.proposalId };
      workspace.call("select", { selection }).catch(console.warn);
    });
  }

  get view(): string | null {
    return this.#view;
  }

  set view(view: string) {
    if (view !== this.#view) {
      this.selection = this.spotlit = this.#revealed = [];
      this.variant = this.hovered = this.lift = this.#errand = null;
    }
    for (const area of this.#workspace.areas) area.uncover?.();
    this.#chosen = preferences.views[this.#workspace.info.root] = view;
  }

  get inUse(): boolean {
    return this.camera.inUse || this.lift?.state === "held" || this.box !== null;
  }

  /** Things can be moved only where the canvas shows the files on disk. */
  get editable(): boolean {
    return !this.#workspace.review.target && this.scenes.current && !this.lift;
  }

  titleOf(view: string): string {
    return this.views.find(({ id }) => id === view)?.title ?? view;
  }

  thing(id: string): Thing | undefined {
    return this.things.after.get(id) ?? this.things.before.get(id);
  }

  /** The person picked these. */
  select(ids: string[]): void {
    this.selection = ids;
    this.spotlit = [];
    this.#workspace.review.notice(ids[0]);
  }

  /** Selects things and brings them into sight, along with `places`. */
  visit(view: string, ids: string[], places: (Rect | null)[] = []): void {
    this.#send(view, ids, places);
    this.selection = ids;
  }

  find(id: string): void {
    this.#workspace.review.leaveSource();
    if (this.view) this.#send(this.view, [id], []);
    this.select([id]);
  }

  /** Brings a place of the view on show into sight. */
  lookAt(rect: Rect): void {
    this.camera.claim();
    this.#errand = () => this.#framing.showing(this.camera, rect);
  }

  /** Shows the whole of the scene that is on its way, which lies elsewhere than this one. */
  refit(): void {
    this.#errand = () => this.#framing.filling(this.camera, null);
  }

  /** For another state of the view: its changes come into sight, and if all of it was in sight, that stays so. */
  keepInSight(): void {
    const { camera } = this;
    const holdsAll = (): boolean => encloses(camera.visible(camera.target), camera.bounds);
    const wasWhole = holdsAll();
    this.#errand = () => {
      if (wasWhole) return holdsAll() ? null : this.#framing.filling(camera, null);
      const rect = this.#aroundChanges();
      return rect && this.#framing.showing(camera, rect);
    };
  }

  /** Points at things for an agent, and leaves the person's selection alone. */
  spotlight(view: string, ids: string[]): void {
    this.#send(view, ids, []);
    this.spotlit = ids;
  }

  /** Goes to the changes of a comparison that has just been opened. */
  introduce(views: string[]): void {
    const view = views.find((view) => view === this.view) ?? views[0];
    if (!view) return;
    this.view = view;
    this.selection = [];
    for (const area of this.#workspace.areas) area.introduce?.(view);
    this.#errand = () => {
      const rect = this.#aroundChanges();
      if (!rect) return null;
      return this.#framing.introducing?.(this.camera, rect) ?? this.#framing.showing(this.camera, rect);
    };
  }

  /** Fills the canvas with the selection, or else the changes, or else everything. */
  frame(everything: boolean): void {
    const part = everything
      ? null
      : (this.around(this.selected.map(({ rect }) => rect)) ?? this.#aroundChanges());
    this.camera.claim();
    this.camera.fly(this.#framing.filling(this.camera, part));
  }

  /** The smallest rectangle that holds all of `rects`, across the scene's seam if that is shorter. */
  around(rects: (Rect | null | undefined)[]): Rect | null {
    // A thing that has no pixels has no place.
    return aroundWrapped(
      rects.filter((rect) => !this.lap || rect?.width),
      this.lap,
    );
  }

  /** The canvas was split or joined. The changes that were in sight stay in sight, as large as before or as they can be. */
  adaptToPane(wasVisible: Rect): void {
    const { camera } = this;
    const places = this.#changedPlaces();
    const rect = this.around(places.filter((place) => place && encloses(wasVisible, camera.closest(place))));
    const zoom = this.#split?.to === camera.target.zoom ? this.#split.from : camera.target.zoom;
    if (!rect) return;
    const pose = camera.fitting(rect, zoom, PANE_MARGIN);
    this.#split = { from: zoom, to: pose.zoom };
    camera.jump(this.#framing.inPane?.(camera, pose) ?? pose);
  }

  pickUp(leader: Thing): void {
    if (!this.manner.liftsSelection || !this.selection.includes(leader.id)) this.selection = [leader.id];
    const held = this.selected;
    const things = withFollowers([...this.things.after.values()], held);
    this.lift = { leader, held, things, by: { x: 0, y: 0 }, snapped: { x: 0, y: 0 }, state: "held" };
  }

  async drop(by: Point): Promise<void> {
    const { lift, view } = this;
    if (!lift || !view || (by.x === 0 && by.y === 0)) return void (this.lift = null);
    const dropped = (this.lift = { ...lift, by, snapped: by, state: "dropped" });
    const written = await attempt(async () => {
      if (this.manner.writeMove) return this.manner.writeMove(dropped, view);
      const entry = await this.#workspace.call("dropThing", { view, thing: lift.leader.id, by });
      this.#workspace.announce(`Moved ${lift.leader.label}`, entry);
    });
    if (this.lift === dropped) this.lift = written ? { ...dropped, state: "written" } : null;
  }

  onTileError(error: unknown): void {
    if (!isExpired(error) || performance.now() - this.#renewedAt < RENEWAL_MS) {
      this.#tileError = messageOf(error);
      return;
    }
    this.#renewedAt = performance.now();
    this.#workspace.app.refresh("files");
  }

  #send(view: string, ids: string[], places: (Rect | null)[]): void {
    this.view = view;
    if (ids.some((id) => this.thing(id)?.covered !== false)) this.#revealed = ids;
    this.#workspace.areaOf(view).reveal?.(view, ids);
    this.#errand = () => {
      const rect = this.around([...places, ...ids.map((id) => this.thing(id)?.rect)]);
      return rect && this.#framing.showing(this.camera, rect);
    };
  }

  #aroundChanges(): Rect | null {
    return this.around(this.#changedPlaces());
  }

  #changedPlaces(): (Rect | null)[] {
    const marks = this.manner.framedMarks?.(this.marks) ?? this.marks;
    return marks.flatMap(({ before, after }) => [before, after]);
  }

  #question(): SceneQuestion | null | typeof WAIT {
    const { target, comparison, compared, detail } = this.#workspace.review;
    const { view, variant } = this;
    if (!view) return null;
    if (target && !comparison && !compared.error && !detail.error) return WAIT;
    const changed = marksIn(view, comparison?.changes ?? []).filter(({ carried }) => !carried);
    const reveal = [...this.#revealed, ...changed.map(({ thing }) => thing)];
    const usual = { view, comparison, options: { variant, reveal } };
    return this.#workspace.area.question?.(usual) ?? usual;
  }

  #aim({ after, before }: Scenes): void {
    const { camera } = this;
    const arriving = after.view !== this.#cameraView;
    camera.bounds = around([after.scene.bounds, before?.scene.bounds]) ?? camera.bounds;
    camera.lap = this.lap;
    this.#framing = this.manner.framing ?? USUAL_FRAMING;
    camera.limits = this.#framing.limits;
    if (arriving) {
      if (this.#cameraView) this.#poses[this.#cameraView] = camera.target;
      this.#cameraView = after.view;
      camera.jump(this.#poses[after.view] ?? this.#framing.opening(camera, after.scene));
    }
    const pose = this.#errand?.();
    this.#errand = null;
    if (pose && arriving) camera.jump(pose);
    else if (pose) camera.fly(pose);
  }
}
