<script lang="ts">
  import type { Snippet } from "svelte";
  import { type CommandId, isEnabled, useCommands } from "./command";
  import { keyCaps } from "./keys";

  interface Props {
    id: CommandId;
    /** Classes of `.button`. Without it, the button is the command's icon alone. */
    look?: string;
    pressed?: boolean;
    children?: Snippet;
  }

  const { id, look, pressed, children }: Props = $props();
  const commands = useCommands();
  const command = $derived(commands[id]);
</script>

{#if command}
  <button
    class="button {look ?? 'quiet square'}"
    title="{command.title} ({keyCaps(command.keys[0]).join(' ')})"
    aria-label={look ? undefined : command.title}
    aria-pressed={pressed}
    disabled={!isEnabled(command)}
    onclick={() => command.run()}
  >
    {#if children}
      {@render children()}
    {:else}
      <command.icon />
      {#if look}{command.title}{/if}
    {/if}
  </button>
{/if}
