<!-- @component The cure for a miss: keeps a tool in every list from now on. -->
<script lang="ts">
  import Badge from "../components/Badge.svelte";
  import Button from "../components/Button.svelte";
  import { feed } from "./feed.svelte";

  const { server, tool }: { server: string; tool: string } = $props();
</script>

{#if feed.isAlwaysIncluded(server, tool)}
  <Badge tone="good">Always included</Badge>
{:else}
  <Button onclick={() => feed.apply({ kind: "alwaysInclude", server, tool })}>
    Always include
  </Button>
{/if}
