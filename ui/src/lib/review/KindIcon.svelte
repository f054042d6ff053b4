<script lang="ts">
  import type { ChangeKind } from "../backend/wire";
  import { KINDS } from "./kinds";

  const { kind, decorative = false }: { kind: ChangeKind; decorative?: boolean } = $props();
</script>

<svg
  viewBox="0 0 16 16"
  width="14"
  height="14"
  role="img"
  aria-label={KINDS[kind].label}
  aria-hidden={decorative}
>
  <path d={KINDS[kind].shape} fill={KINDS[kind].color} />
  <path class="sign" d={KINDS[kind].sign} />
</svg>

<style>
  .sign {
    fill: none;
    stroke: var(--on-kind);
    stroke-linecap: round;
    stroke-linejoin: round;
    stroke-width: 1.8;
  }
</style>
