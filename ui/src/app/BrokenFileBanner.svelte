<!-- @component Says on every page that router.json is gone, or that it is broken and where. -->
<script lang="ts">
  import Button from "../components/Button.svelte";
  import Notice from "../components/Notice.svelte";
  import { api } from "./api";
  import { navigation } from "./navigation.svelte";
  import { app } from "./state.svelte";
  import { toasts } from "./toasts.svelte";
  import { sentence } from "./words";

  const { configError, problems } = $derived(app.status);
  const fault = $derived(problems.find((problem) => problem.severity === "error"));

  function restore() {
    // The refusal of an edit may still be on show.
    toasts.dismiss();
    return app.afterHostChange(api.restoreFile());
  }
</script>

{#if app.snapshot.fileGone}
  <div>
    <Notice tone="danger" title="router.json is gone">
      Your last working settings stay in force until you quit. Restore the file to keep them.
      {#snippet actions()}
        <Button onclick={restore}>Restore</Button>
      {/snippet}
    </Notice>
  </div>
{:else if configError}
  <div>
    <Notice
      tone="danger"
      title={fault
        ? `router.json has an error on line ${fault.line}`
        : "router.json cannot be read"}
    >
      {sentence(fault?.message ?? configError)} Your last working settings stay in force.
      {#snippet actions()}
        {#if fault && navigation.page !== "file"}
          <Button onclick={() => navigation.go(`file/${fault.line}`)}>Show the line</Button>
        {/if}
      {/snippet}
    </Notice>
  </div>
{/if}

<style>
  div {
    margin: var(--space-4) var(--space-5) 0;
  }
</style>
