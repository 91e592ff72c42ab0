<!-- @component Says what a host no longer does for servers that were imported early, and mends it. -->
<script lang="ts">
  import TaskDialog from "../app/TaskDialog.svelte";
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import Button from "../components/Button.svelte";
  import Notice from "../components/Notice.svelte";
  import type { HostState } from "../generated";

  const { host }: { host: HostState } = $props();
  let gaps = $state.raw<string[]>([]);
  let open = $state(false);

  $effect(() => {
    const mayHaveGaps = host.connection === "connected" && host.imported.length > 0;
    if (!mayHaveGaps) gaps = [];
    // A file that cannot be read has its own message on this page.
    else
      api.ruleGaps(host.id).then(
        (found) => (gaps = found),
        () => (gaps = []),
      );
  });
</script>

{#if gaps.length > 0}
  <Notice tone="warning" title="{host.name}’s settings did not move with its servers">
    They were imported before rules, folders and variables were carried over.
    {#snippet actions()}<Button onclick={() => (open = true)}>Mend…</Button>{/snippet}
  </Notice>
{/if}

{#if open}
  <TaskDialog
    title="Carry over {host.name}’s settings?"
    action="Mend"
    task={() => app.afterHostChange(api.mendRules(host.id))}
    onclose={() => (open = false)}
  >
    <p>This held before the import, and does not now. Each server is started once.</p>
    <div class="stack small selectable">
      {#each gaps as gap, index (index)}<p>{gap}</p>{/each}
    </div>
  </TaskDialog>
{/if}
