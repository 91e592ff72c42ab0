<!-- @component Offers to undo the latest step. Ctrl or ⌘ with Z does so too, also without an offer. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import Button from "../components/Button.svelte";
  import { undo } from "./undo.svelte";

  $effect(() => undo.notice());

  function shortcut(event: KeyboardEvent) {
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z") return;
    if (event.shiftKey || event.altKey || event.repeat) return;
    // Text has an undo of its own, and a dialog hides what would change.
    if (document.activeElement?.matches(":read-write") || document.querySelector("dialog")) return;
    event.preventDefault();
    void undo.run();
  }
</script>

<svelte:window onkeydown={shortcut} />

<div role="status" aria-label="Latest change">
  {#if undo.offered}
    <div class="inline bar">
      <p class="grow truncate" title={undo.offered.label}>{undo.offered.label}</p>
      <Button onclick={() => undo.run(undo.offered)}>Undo</Button>
      <Button variant="quiet" icon={X} aria-label="Dismiss" onclick={() => undo.dismiss()} />
    </div>
  {/if}
</div>

<style>
  .bar {
    padding: var(--space-2) var(--space-4) var(--space-2) var(--space-5);
    border-top: 1px solid var(--border);
    background: var(--surface);
  }
</style>
