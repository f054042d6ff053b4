<script lang="ts">
  import Hints from "../parts/Hints.svelte";
  import PlaceLink from "../parts/PlaceLink.svelte";
  import { useMod } from "../mod/mod.svelte";
  import Invitation from "../setup/Invitation.svelte";
  import Notices from "./Notices.svelte";

  const workspace = useMod();
  const { stage } = workspace;
</script>

<div class="scroll stack overview">
  {#if stage.summary}
    <header>
      <h2 class="prose">{stage.summary.title}</h2>
      <p class="muted small">{workspace.sizeOf(stage.summary)}</p>
      <PlaceLink path={stage.summary.path} />
    </header>
  {/if}
  {#if workspace.area.legend}<p class="muted small">{workspace.area.legend}</p>{/if}
  <Notices />
  <Invitation>Its edits appear here as proposals, for you to look at, comment on and approve.</Invitation>
  {#if stage.view && !stage.error}<Hints
      hints={[
        { to: "Inspect", how: "Click" },
        ...(workspace.area.hints ?? []),
        { to: "Select several", chord: "shift", how: "and click or drag" },
        { to: "Pan and zoom", how: "Drag the ground, scroll" },
        { to: "Find", chord: "/" },
        { to: "All commands", chord: "mod+k" },
      ]}
    />{/if}
</div>

<style>
  .overview {
    gap: var(--s4);
    padding: var(--s3) var(--s4) var(--s4);
  }

  h2 {
    font-size: 15px;
  }
</style>
