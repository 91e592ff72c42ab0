<!-- @component Which of the user's hosts the routing settings reach, and where nothing is saved. -->
<script lang="ts">
  import { api } from "../app/api";
  import { navigation } from "../app/navigation.svelte";
  import { app } from "../app/state.svelte";
  import { list } from "../app/words";
  import Button from "../components/Button.svelte";
  import Group from "../components/Group.svelte";
  import Row from "../components/Row.svelte";
  import type { Reach } from "../generated";

  const MEANINGS: Record<Reach, string> = {
    routed: "Routed by these settings.",
    routedOnceMany: "Listed every tool while there are few, and then routed by these settings.",
    routedNeedlessly:
      "Routed by these settings, which saves no tokens: such a host searches tools itself.",
    listedEverything:
      "Listed every tool, so no tokens are saved. These settings shape only searches and the hook’s note.",
  };

  let rows = $state.raw<{ names: string[]; meaning: string }[]>([]);

  app.onChange(async () => {
    const connected = app.hosts.filter((host) => host.connection === "connected");
    const attached = app.status.hosts.map(({ host, client }) => host ?? client);
    const ids = [...new Set([...connected.map((host) => host.id), ...attached])];
    const reaches = await api.routingReach(ids);
    const nameOf = (id: string) => app.hosts.find((host) => host.id === id)?.name ?? id;
    rows = Object.entries(MEANINGS).flatMap(([reach, meaning]) => {
      const names = ids.filter((_, index) => reaches[index] === reach).map(nameOf);
      return names.length > 0 ? { names, meaning } : [];
    });
  });
</script>

{#if rows.length > 0}
  <Group title="Where this applies">
    {#snippet actions()}
      <Button variant="quiet" onclick={() => navigation.go("hosts")}>Change in Hosts</Button>
    {/snippet}
    {#each rows as { names, meaning } (meaning)}
      <Row title={list(names)} description={meaning} />
    {/each}
  </Group>
{/if}
