<script lang="ts">
  import { untrack } from "svelte";
  import type { WorkspaceInfo } from "../backend/wire";
  import { appCommands } from "../commands/app-commands";
  import { provideCommands } from "../commands/command";
  import { reviewCommands } from "../commands/review-commands";
  import { viewCommands } from "../commands/view-commands";
  import Dialogs from "../dialogs/Dialogs.svelte";
  import Drawer from "../drawer/Drawer.svelte";
  import Inspector from "../inspector/Inspector.svelte";
  import Overview from "../inspector/Overview.svelte";
  import ReviewPanel from "../review/ReviewPanel.svelte";
  import { useApp } from "../state/app.svelte";
  import { preferences } from "../state/preferences.svelte";
  import { provideWorkspace, Workspace } from "../state/workspace.svelte";
  import Sidebar from "./Sidebar.svelte";
  import StageArea from "./StageArea.svelte";
  import StatusBar from "./StatusBar.svelte";
  import Toolbar from "./Toolbar.svelte";

  const { info }: { info: WorkspaceInfo } = $props();
  const app = useApp();
  const workspace = provideWorkspace(
    new Workspace(
      app,
      untrack(() => info),
    ),
  );
  const { review, stage } = workspace;
  provideCommands({ ...reviewCommands(workspace), ...viewCommands(workspace), ...appCommands(app) });
</script>

<div class="shell">
  <div class="columns">
    {#if preferences.sidebar}<Sidebar />{/if}
    <main class="grow">
      <Toolbar />
      <StageArea />
      <Drawer />
    </main>
    <aside aria-label={review.target ? "Review" : "Details"}>
      {#if review.target}
        {#key review.target}<ReviewPanel target={review.target} />{/key}
      {:else if stage.selected.length > 0}
        <Inspector />
      {:else}
        <Overview />
      {/if}
    </aside>
  </div>
  <StatusBar />
</div>
<Dialogs {workspace} />

<style>
  .shell,
  main,
  aside {
    display: flex;
    flex-direction: column;
  }

  .shell {
    height: 100%;
  }

  .columns {
    display: flex;
    flex: 1;
    min-height: 0;
  }

  aside {
    flex: none;
    width: clamp(320px, 26vw, 420px);
    border-left: 1px solid var(--line);
    background: var(--panel);
    contain: strict;
  }
</style>
