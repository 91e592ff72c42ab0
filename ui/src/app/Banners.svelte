<!-- @component What concerns every page: a broken router.json, and hosts with an old tool list. -->
<script lang="ts">
  import Button from "../components/Button.svelte";
  import Notice from "../components/Notice.svelte";
  import { staleHosts } from "../hosts/attached";
  import { navigation } from "./navigation.svelte";
  import { app } from "./state.svelte";
  import { list, sentence } from "./words";

  const { configError, problems } = $derived(app.status);
  const fault = $derived(problems.find((problem) => problem.severity === "error"));
  const stale = $derived(staleHosts());
</script>

{#if configError}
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
{:else if stale.length > 0}
  <div>
    <Notice
      tone="accent"
      title="{list(stale.map((host) => host.name))} {stale.length > 1
        ? 'have'
        : 'has'} not fetched the new tool list"
    >
      {#each stale as host (host.name)}<p>{sentence(host.reload)}</p>{/each}
    </Notice>
  </div>
{/if}

<style>
  div {
    margin: var(--space-3) var(--space-3) 0;
  }
</style>
