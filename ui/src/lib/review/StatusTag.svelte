<script lang="ts">
  import type { ProposalSummary } from "../backend/wire";
  import { badgeOf } from "./status";

  const { proposal }: { proposal: ProposalSummary } = $props();
  const { label, tone } = $derived(badgeOf(proposal));
</script>

<span class="tag {tone}">{label}</span>
