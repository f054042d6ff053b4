import type { HistoryEntry } from "../backend/wire";
import * as icons from "../parts/icons";
import { stepped } from "../review/changes";
import { type DrawerTab, preferences } from "../state/preferences.svelte";
import { attempt, toasts } from "../state/toasts.svelte";
import type { Workspace } from "../state/workspace.svelte";
import type { Command } from "./command";

export type ViewCommandId =
  | "find"
  | "goToView"
  | "zoomIn"
  | "zoomOut"
  | "actualSize"
  | "fit"
  | "frame"
  | "focusCanvas"
  | "openInEditor"
  | "undo"
  | "redo"
  | "compareCommit"
  | DrawerTab
  | "sidebar"
  | "minimap"
  | "takeOffer"
  | "nextWorkspace"
  | "closeWorkspace";

const ZOOM_STEP = Math.SQRT2;

export function viewCommands(workspace: Workspace): Record<ViewCommandId, Command> {
  const { app, stage, review } = workspace;
  const { camera } = stage;
  const onCanvas = (): boolean => stage.scenes.value !== null && review.mode !== "source";
  const entries = (): HistoryEntry[] => workspace.history.value?.entries ?? [];
  const toUndo = (): HistoryEntry | undefined => entries().find(({ undone }) => !undone);
  // Of the undone entries at the top, the oldest was undone last.
  const toRedo = (): HistoryEntry | undefined => {
    const kept = toUndo();
    return entries()[(kept ? entries().indexOf(kept) : entries().length) - 1];
  };
  const reverse = (entry: () => HistoryEntry | undefined): Pick<Command, "enabled" | "run"> => ({
    enabled: () => !workspace.history.loading && entry() !== undefined,
    run: () => {
      const found = entry();
      if (found) workspace.reverse(found);
    },
  });
  const zoom = (factor: () => number): Pick<Command, "enabled" | "repeats" | "run"> => ({
    enabled: onCanvas,
    repeats: true,
    run: () => camera.zoomBy(factor()),
  });
  const drawer = (tab: DrawerTab) => (): unknown =>
    (preferences.drawer = preferences.drawer === tab ? null : tab);

  async function openInEditor(): Promise<void> {
    const [shown, [thing]] = [stage.scenes.value?.after, stage.selection];
    if (review.current) return workspace.openInEditor(review.current.path, review.current.line);
    if (!shown || !thing) return workspace.openInEditor(stage.summary?.path ?? "", 1);
    const { source } = await workspace.call("inspect", { snapshot: shown.snapshot, view: shown.view, thing });
    workspace.openInEditor(source.path, source.firstLine);
  }

  return {
    find: {
      title: "Find by title or id…",
      keys: ["/", "mod+f"],
      icon: icons.Search,
      enabled: () => stage.scenes.value !== null,
      run: () => (app.dialog = "things"),
    },
    goToView: {
      title: "Go to a view…",
      keys: ["v", "mod+p"],
      icon: icons.Network,
      run: () => (app.dialog = "views"),
    },
    zoomIn: { title: "Zoom in", keys: ["+", "="], icon: icons.Plus, ...zoom(() => ZOOM_STEP) },
    zoomOut: { title: "Zoom out", keys: ["-"], icon: icons.Minus, ...zoom(() => 1 / ZOOM_STEP) },
    actualSize: {
      title: "Zoom to 100%",
      keys: ["z"],
      icon: icons.ZoomIn,
      ...zoom(() => 1 / camera.target.zoom),
    },
    fit: {
      title: "Fit everything",
      keys: ["0"],
      icon: icons.Maximize,
      enabled: onCanvas,
      run: () => stage.frame(true),
    },
    frame: {
      title: "Fit the selection or the changes",
      keys: ["f"],
      icon: icons.Focus,
      enabled: onCanvas,
      run: () => stage.frame(false),
    },
    focusCanvas: {
      title: "Put the keyboard on the canvas",
      keys: ["."],
      icon: icons.Keyboard,
      enabled: onCanvas,
      run: () => document.getElementById("canvas")?.focus(),
    },
    openInEditor: {
      title: "Open in editor",
      keys: ["e"],
      icon: icons.SquareArrowOutUpRight,
      enabled: () => !!(review.current ?? stage.summary),
      run: () => attempt(openInEditor),
    },
    undo: { title: "Undo the latest write", keys: ["mod+z"], icon: icons.Undo2, ...reverse(toUndo) },
    redo: { title: "Redo", keys: ["mod+shift+z", "mod+y"], icon: icons.Redo2, ...reverse(toRedo) },
    compareCommit: {
      title: "Compare with a git commit…",
      keys: ["g"],
      icon: icons.GitCommitHorizontal,
      run: () => (app.dialog = "commits"),
    },
    findings: {
      title: "Show or hide findings",
      keys: ["p"],
      icon: icons.TriangleAlert,
      run: drawer("findings"),
    },
    activity: { title: "Show or hide activity", keys: ["a"], icon: icons.Activity, run: drawer("activity") },
    history: { title: "Show or hide history", keys: ["h"], icon: icons.History, run: drawer("history") },
    sidebar: {
      title: "Show or hide the sidebar",
      keys: ["s"],
      icon: icons.PanelLeft,
      run: () => (preferences.sidebar = !preferences.sidebar),
    },
    minimap: {
      title: "Show or hide the minimap",
      keys: ["m"],
      icon: icons.MapIcon,
      run: () => (preferences.minimap = !preferences.minimap),
    },
    takeOffer: {
      title: "Go to what the agent offers",
      keys: ["o"],
      icon: icons.Bot,
      enabled: () => !!toasts.offer?.action,
      run: () => toasts.offer && toasts.act(toasts.offer),
    },
    nextWorkspace: {
      title: "Switch to the next open folder",
      keys: ["w"],
      icon: icons.Folder,
      enabled: () => app.workspaces.length > 1,
      run: () =>
        app.choose((stepped(app.workspaces, app.workspaces.indexOf(workspace.info), 1) ?? workspace.info).id),
    },
    closeWorkspace: {
      title: "Close this folder",
      keys: ["shift+w"],
      icon: icons.X,
      run: () => attempt(() => workspace.call("closeWorkspace", {})),
    },
  };
}
