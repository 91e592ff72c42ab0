<!-- @component Shows the current toast, over the page's corner and clear of the bars below it. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import Button from "../components/Button.svelte";
  import Notice from "../components/Notice.svelte";
  import { toasts } from "./toasts.svelte";
</script>

{#if toasts.current}
  <div class="anchor">
    <div class="toast">
      <Notice tone={toasts.current.tone}>
        {toasts.current.text}
        {#snippet actions()}
          <Button variant="quiet" icon={X} aria-label="Dismiss" onclick={() => toasts.dismiss()} />
        {/snippet}
      </Notice>
    </div>
  </div>
{/if}

<style>
  .anchor {
    position: relative;
  }
  .toast {
    position: absolute;
    right: var(--space-4);
    bottom: var(--space-4);
    z-index: 300;
    max-width: 440px;
    border-radius: var(--radius-lg);
    background: var(--surface);
    box-shadow: var(--shadow-overlay);
  }
</style>
