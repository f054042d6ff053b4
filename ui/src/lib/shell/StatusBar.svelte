<script lang="ts">
  import { POLICIES, underCeiling } from "../dialogs/policies";
  import { Cpu, ShieldCheck } from "../parts/icons";
  import { useWorkspace } from "../state/workspace.svelte";

  const workspace = useWorkspace();
  const { app, stage } = workspace;
  const { agents, ceiling } = $derived(workspace.info);
  const adapter = $derived(app.state.value?.adapter);
  const policy = $derived(POLICIES[underCeiling(app.state.value?.policy ?? "review", ceiling)]);
  const thing = $derived(stage.hovered ?? stage.selected[0]);
</script>

<footer class="inline small muted">
  <button class="inline agents" onclick={() => (app.dialog = agents.length > 0 ? "settings" : "connect")}>
    <span class={["dot", { on: agents.length > 0 }]}></span>
    <span class="truncate">
      {agents.map(({ name, policy }) => `${name} (${policy})`).join(", ") || "No agent connected"}
    </span>
  </button>
  <button class="inline" title={policy.meaning} onclick={() => (app.dialog = "settings")}>
    <ShieldCheck /> Policy: {policy.label}
  </button>
  {#if adapter}
    <span
      class="inline"
      title={adapter.state === "ready" ? `${adapter.name} (${adapter.backend})` : undefined}
    >
      <Cpu />
      <span class="truncate">
        {#if adapter.state === "ready"}
          {adapter.software ? "Software rendering" : adapter.name}
        {:else}
          {adapter.state === "starting" ? "Starting the renderer…" : "No graphics adapter"}
        {/if}
      </span>
    </span>
  {/if}
  <span class="grow truncate thing">
    {#if thing}<strong>{thing.label}</strong> · {thing.detail}{/if}
  </span>
</footer>

<style>
  footer {
    --icon: 13px;
    flex: none;
    gap: var(--s4);
    height: 26px;
    padding: 0 var(--s4);
    border-top: 1px solid var(--line);
    background: var(--panel);
    contain: strict;
    white-space: nowrap;
  }

  footer > .inline {
    gap: 6px;
    height: 100%;
  }

  button:hover,
  strong {
    color: var(--text);
  }

  strong {
    font-weight: 500;
  }

  .agents {
    max-width: 35%;
  }

  .thing {
    text-align: right;
  }
</style>
