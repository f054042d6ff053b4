<script lang="ts">
  const { label }: { label: string } = $props();
</script>

<div class="progress" role="progressbar" aria-label={label}></div>

<style>
  /* It starts out of sight and late, so that quick work shows no flicker. */
  .progress {
    position: absolute;
    top: 0;
    left: 0;
    z-index: 3;
    width: 30%;
    height: 2px;
    background: var(--accent-text);
    opacity: 0;
    animation: sweep 1.1s 250ms ease-in-out infinite alternate;
  }

  @keyframes sweep {
    from {
      opacity: 1;
    }

    to {
      opacity: 1;
      transform: translateX(233%);
    }
  }
</style>
