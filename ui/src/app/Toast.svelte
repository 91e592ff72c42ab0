<!-- @component Shows the current toast. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import Button from "../components/Button.svelte";
  import Notice from "../components/Notice.svelte";
  import { toasts } from "./toasts.svelte";
</script>

{#if toasts.current}
  <div>
    <Notice tone={toasts.current.tone}>
      {toasts.current.text}
      {#snippet actions()}
        <Button variant="quiet" icon={X} aria-label="Dismiss" onclick={() => toasts.dismiss()} />
      {/snippet}
    </Notice>
  </div>
{/if}

<style>
  div {
    position: fixed;
    right: var(--space-4);
    bottom: var(--space-4);
    z-index: 300;
    max-width: 440px;
    border-radius: var(--radius-lg);
    background: var(--surface);
    box-shadow: var(--shadow-overlay);
  }
</style>
