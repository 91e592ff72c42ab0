<!-- @component Each imported server coming up, and then where it ended. -->
<script lang="ts">
  import { sentence } from "../app/words";
  import Badge from "../components/Badge.svelte";
  import Group from "../components/Group.svelte";
  import Monogram from "../components/Monogram.svelte";
  import Row from "../components/Row.svelte";
  import Spinner from "../components/Spinner.svelte";
  import Remedy from "../servers/Remedy.svelte";
  import { servers, stateDetail } from "../servers/servers";
  import type { Setup } from "./setup.svelte";

  const { setup }: { setup: Setup } = $props();
  const all = $derived(servers());
</script>

{#if setup.moving.length > 0}
  <Group title="Servers">
    {#each setup.moving as { key, name, backend } (key)}
      {const live = $derived(all.find((server) => server.name === backend))}
      {const result = $derived(setup.report?.servers.find((server) => server.key === key))}
      {const state = $derived(live && [live.state, stateDetail(live)].filter(Boolean).join(" · "))}
      <Row
        title={name}
        description={result?.reason ? sentence(result.reason) : (state ?? "Waiting")}
      >
        {#snippet leading()}<Monogram {name} dim={!live?.enabled} />{/snippet}
        {#if !result}
          {#if !live || live.busy}<Spinner />{/if}
        {:else if result.outcome === "moved"}
          <Badge tone="good">Moved</Badge>
        {:else if result.outcome === "stayed"}
          <Badge tone="warning">Left where it was</Badge>
        {:else if live?.error}
          <Remedy server={live} error={live.error} />
        {/if}
      </Row>
    {/each}
  </Group>
{/if}

{#if setup.report}
  <Group title="Next">
    {#each setup.hosts as host (host.id)}
      <Row title="Reload {host.name}" description={host.reload} />
      {#if host.hook && host.hookApproval}
        <Row title="The prompt hook in {host.name}" description={host.hookApproval} />
      {/if}
    {/each}
  </Group>
{/if}
