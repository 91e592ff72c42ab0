<!-- @component A row that opens something when it is clicked, with controls of its own at its end. -->
<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { Snippet } from "svelte";

  interface Props {
    label: string;
    onclick: () => unknown;
    controls: Snippet;
    children: Snippet;
  }
  const { label, onclick, controls, children }: Props = $props();
</script>

<div class="row" role="group" aria-label={label}>
  <button class="grow" aria-label={label} {onclick}>{@render children()}</button>
  <div class="controls">{@render controls()}</div>
  <ChevronRight size={14} />
</div>

<style>
  .row,
  button,
  .controls {
    display: flex;
    align-items: center;
    gap: var(--space-3);
  }
  .row {
    position: relative;
    padding: 10px var(--space-3) 10px var(--space-4);
  }
  .row > :global(svg) {
    color: var(--text-faint);
  }
  .row:first-child {
    border-radius: 9px 9px 0 0;
  }
  .row:last-child {
    border-end-start-radius: 9px;
    border-end-end-radius: 9px;
  }
  .row:hover {
    background: var(--fill);
  }
  .row:has(> button:focus-visible) {
    outline: 2px solid var(--accent);
    outline-offset: -1px;
  }
  button {
    outline: none;
  }
  /* The whole row takes the click. */
  button::after {
    content: "";
    position: absolute;
    inset: 0;
  }
  .controls {
    position: relative;
    flex: none;
  }
</style>
