<!-- @component A short label beside a name. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Tone } from "./tone";

  const { tone = "neutral", children }: { tone?: Tone; children: Snippet } = $props();
</script>

<span data-tone={tone}>{@render children()}</span>

<style>
  span {
    flex: none;
    padding: 1px 7px;
    border-radius: 10px;
    background: var(--tone-soft);
    color: var(--tone);
    font-size: 11px;
    font-weight: 500;
    white-space: nowrap;
  }
</style>
