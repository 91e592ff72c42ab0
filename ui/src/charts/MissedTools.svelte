<!-- @component The tools that were most often called without having been offered. -->
<script lang="ts">
  import Group from "../components/Group.svelte";
  import Row from "../components/Row.svelte";
  import type { ServerCalls } from "../generated";
  import AlwaysInclude from "./AlwaysInclude.svelte";
  import { count, counted } from "./format";

  const SHOWN = 5;

  const { servers }: { servers: ServerCalls[] } = $props();
  const missed = $derived(
    servers
      .flatMap(({ server, tools }) => tools.map((tool) => ({ server, ...tool })))
      .filter(({ calls }) => calls.misses > 0)
      .sort((a, b) => b.calls.misses - a.calls.misses)
      .slice(0, SHOWN),
  );
</script>

{#if missed.length > 0}
  <Group
    title="Most missed tools"
    description="A miss is a call to a tool that routing had not offered."
  >
    {#each missed as { server, tool, calls } (JSON.stringify([server, tool]))}
      <Row
        title={tool}
        description="{server} · missed in {count(calls.misses)} of {counted(calls.count, 'call')}"
      >
        <AlwaysInclude {server} {tool} />
      </Row>
    {/each}
  </Group>
{/if}
