<!-- @component A labelled input of a form. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  const { label, hint, children }: { label: string; hint?: string; children: Snippet } = $props();
</script>

<label>
  <span class="name">{label}</span>
  {@render children()}
  {#if hint}<span class="muted small">{hint}</span>{/if}
</label>

<style>
  label {
    display: flex;
    flex-direction: column;
    gap: var(--space-1);
    min-width: 0;
  }
  .name {
    font-weight: 500;
  }
</style>
