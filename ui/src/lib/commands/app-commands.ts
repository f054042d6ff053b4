import * as icons from "../parts/icons";
import type { App } from "../state/app.svelte";
import { preferences, shownTheme } from "../state/preferences.svelte";
import { attempt } from "../state/toasts.svelte";
import type { Command, Commands } from "./command";

export type AppCommandId = "palette" | "openFolder" | "openDemo" | "connect" | "settings" | "theme";

/** The ways to start each kind of workspace. A reviewer on a team's server has none. */
export function starters(app: App): Commands {
  const all = [...app.kinds.values()].flatMap((kind) => Object.entries(kind.starters?.(app) ?? {}));
  return app.reviewer ? {} : Object.fromEntries(all);
}

export function appCommands(app: App): Record<AppCommandId, Command> {
  return {
    palette: {
      title: "Search and commands",
      keys: ["mod+k", "?"],
      icon: icons.Search,
      run: () => (app.dialog = "everything"),
    },
    openFolder: {
      title: "Open a folder…",
      keys: ["mod+o"],
      icon: icons.FolderOpen,
      enabled: () => !app.reviewer,
      run: () => app.chooseFolder(),
    },
    ...starters(app),
    openDemo: {
      title: "Open the demo",
      keys: ["shift+d"],
      icon: icons.Sparkles,
      enabled: () => !app.opening && !app.reviewer,
      run: () => attempt(() => app.open(null)),
    },
    connect: {
      title: "Connect an agent…",
      keys: ["shift+a"],
      icon: icons.Plug,
      run: () => (app.dialog = "connect"),
    },
    settings: {
      title: "Settings…",
      keys: [",", "mod+,"],
      icon: icons.Settings,
      run: () => (app.dialog = "settings"),
    },
    theme: {
      title: "Switch between the dark and light theme",
      keys: ["shift+t"],
      icon: icons.SunMoon,
      run: () => (preferences.theme = shownTheme() === "dark" ? "light" : "dark"),
    },
  };
}
