<!-- @component A notice about hosts, at the foot of the window. -->
<script lang="ts">
  import type { ComponentProps } from "svelte";
  import Notice from "../components/Notice.svelte";

  const notice: ComponentProps<typeof Notice> = $props();
</script>

<div><Notice tone="accent" {...notice} /></div>

<style>
  div {
    padding: var(--space-3) var(--space-5);
    border-top: 1px solid var(--border);
  }
</style>
