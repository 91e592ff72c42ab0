<!-- @component The tools that return the most, and the limit that cures it. -->
<script lang="ts">
  import Badge from "../components/Badge.svelte";
  import Button from "../components/Button.svelte";
  import Group from "../components/Group.svelte";
  import Row from "../components/Row.svelte";
  import type { BigResults } from "../generated";
  import { SUGGESTED_RESULT_LIMIT as bytes } from "../settings/resultLimit";
  import { feed } from "./feed.svelte";
  import { counted, size } from "./format";

  const { tools }: { tools: BigResults[] } = $props();
</script>

{#if tools.length > 0}
  <Group
    title="Biggest results"
    description="Sizes are before any limit. With one, the model gets the beginning and can read on."
  >
    {#each tools as { server, tool, calls, largestBytes, totalBytes } (JSON.stringify( [server, tool] ))}
      {const limit = $derived(feed.activity?.resultLimits[server])}
      <Row
        title={tool}
        description="{server} · up to {size(largestBytes)} · {size(totalBytes)} in {counted(
          calls,
          'call',
        )}"
      >
        {#if limit}
          <Badge tone="good">Limited to {size(limit)}</Badge>
        {:else if limit === null && largestBytes > bytes}
          <Button onclick={() => feed.apply({ kind: "limitResults", server, bytes })}>
            Limit {server} to {size(bytes)}
          </Button>
        {/if}
      </Row>
    {/each}
  </Group>
{/if}
