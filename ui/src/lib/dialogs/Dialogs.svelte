<script lang="ts">
  import { runByKey, useCommands } from "../commands/command";
  import Palette from "../commands/Palette.svelte";
  import { useApp } from "../state/app.svelte";
  import type { Workspace } from "../state/workspace.svelte";
  import ConnectDialog from "./ConnectDialog.svelte";
  import FolderDialog from "./FolderDialog.svelte";
  import SettingsDialog from "./SettingsDialog.svelte";
  import VerdictDialog from "./VerdictDialog.svelte";

  const { workspace }: { workspace?: Workspace } = $props();
  const app = useApp();
  const commands = useCommands();

  $effect(() => () => (app.dialog = null));
</script>

<svelte:window onkeydown={(event) => runByKey(commands, event)} />

{#key app.dialog}
  {#if app.dialog === "connect"}
    <ConnectDialog />
  {:else if app.dialog === "folder"}
    <FolderDialog />
  {:else if app.dialog === "settings"}
    <SettingsDialog />
  {:else if app.dialog === "reject" || app.dialog === "requestChanges"}
    <VerdictDialog verdict={app.dialog} />
  {:else if app.dialog}
    <Palette finder={app.dialog} {workspace} />
  {/if}
{/key}
