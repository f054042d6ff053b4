/** What the palette can offer. */
import type { Component } from "svelte";
import type { Commit } from "../backend/wire";
import * as icons from "../parts/icons";
import { moment } from "../parts/words";
import { isOpen } from "../review/status";
import type { App } from "../state/app.svelte";
import { attempt } from "../state/toasts.svelte";
import type { Workspace } from "../state/workspace.svelte";
import { type Commands, isEnabled } from "./command";
import type { Named } from "./matching";

export interface Choice extends Named {
  icon: Component;
  chord?: string;
  run(): unknown;
}

export function commandChoices(commands: Commands): Choice[] {
  return Object.values(commands)
    .filter((command) => command !== commands.palette && isEnabled(command))
    .map((command) => ({
      label: command.title,
      icon: command.icon,
      chord: command.keys[0],
      run: () => command.run(),
    }));
}

export function thingChoices({ stage }: Workspace): Choice[] {
  const things = new Map([...stage.things.before, ...stage.things.after]);
  return [...things.values()].map(({ id, label }) => ({
    label,
    detail: id,
    icon: icons.Crosshair,
    run: () => {
      stage.camera.claim();
      stage.find(id);
      document.getElementById("canvas")?.focus();
    },
  }));
}

export function viewChoices(workspace: Workspace): Choice[] {
  return (workspace.views.value ?? []).map(({ id, title, path }) => ({
    label: title,
    detail: path,
    icon: icons.Network,
    run: () => workspace.browse(id),
  }));
}

export function proposalChoices({ inbox, review }: Workspace): Choice[] {
  return (inbox ?? []).filter(isOpen).map(({ id, title, author }) => ({
    label: title,
    detail: author.name,
    icon: icons.Inbox,
    run: () => review.open({ kind: "proposal", id }),
  }));
}

export function recentChoices(app: App): Choice[] {
  return (app.state.value?.recent ?? []).map(({ name, path }) => ({
    label: `Open ${name}`,
    detail: path,
    icon: icons.Folder,
    run: () => attempt(() => app.open(path)),
  }));
}

export function commitChoices({ review }: Workspace, commits: Commit[]): Choice[] {
  return commits.map(({ id, subject, author, committedAt }) => ({
    label: subject,
    detail: `${id.slice(0, 7)} · ${author} · ${moment(committedAt)}`,
    icon: icons.GitCommitHorizontal,
    run: () => review.open({ kind: "commit", id, title: subject, author, at: committedAt }),
  }));
}
