<!-- @component Marks every page for as long as calls are recorded. -->
<script lang="ts">
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import Button from "../components/Button.svelte";
  import Dot from "../components/Dot.svelte";

  const { recording } = $derived(app.snapshot);
</script>

{#if recording !== "off"}
  <div class="inline" role="status">
    <Dot tone="danger" />
    <p class="grow">
      <strong>Recording calls</strong>
      {#if recording === "followed"}
        until <code>mcp-router calls --follow</code> ends.
      {:else}
        with their arguments and results, in memory only.
      {/if}
    </p>
    {#if recording === "on"}
      <Button onclick={() => app.after(api.recordCalls(false))}>Stop recording</Button>
    {/if}
  </div>
{/if}

<style>
  div {
    flex: none;
    min-height: 44px;
    padding: var(--space-2) var(--space-5);
    border-top: 1px solid var(--border);
    background: var(--danger-soft);
  }
</style>
