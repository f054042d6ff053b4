<script lang="ts">
  import type { Snippet } from "svelte";
  import { useApp } from "../state/app.svelte";
  import { X } from "./icons";

  interface Props {
    title: string;
    /** No heading and no padding. */
    bare?: boolean;
    children: Snippet;
  }

  const { title, bare = false, children }: Props = $props();
  const app = useApp();
  let element: HTMLDialogElement;

  $effect(() => {
    element.showModal();
    element.querySelector<HTMLElement>("input[type=text], textarea")?.focus();
  });

  /** Closing it, rather than only removing it, gives the keyboard back to where it was. */
  export function close(): void {
    element.close();
    app.dialog = null;
  }
</script>

<dialog
  bind:this={element}
  aria-label={title}
  oncancel={close}
  onpointerdown={(event) => event.target === element && close()}
>
  {#if bare}
    {@render children()}
  {:else}
    <div class="body">
      <h2 tabindex="-1">{title}</h2>
      {@render children()}
      <button class="button quiet square" aria-label="Close" onclick={close}><X /></button>
    </div>
  {/if}
</dialog>

<style>
  dialog {
    width: min(600px, 100vw - 2 * var(--s4));
    max-height: 84vh;
    margin: 11vh auto auto;
    padding: 0;
    border: 1px solid var(--line-strong);
    border-radius: var(--radius-large);
    background: var(--panel);
    color: inherit;
    box-shadow: var(--shadow);
  }

  dialog::backdrop {
    background: var(--scrim, #0008);
  }

  .body {
    display: flex;
    flex-direction: column;
    gap: var(--s4);
    padding: 20px var(--s5) var(--s5);
  }

  h2 {
    font-size: 16px;
    outline: none;
  }

  button {
    position: absolute;
    top: 18px;
    right: var(--s4);
  }
</style>
