<!-- @component Names the hosts that have an old tool list, and says how to reload each. -->
<script lang="ts">
  import { list, sentence } from "../app/words";
  import FootNotice from "./FootNotice.svelte";
  import { staleHosts } from "./attached";

  const stale = $derived(staleHosts());
</script>

{#if stale.length > 0}
  <FootNotice
    title="{list(stale.map((host) => host.name))} {stale.length > 1
      ? 'have'
      : 'has'} not fetched the new tool list"
  >
    {#each stale as host (host.name)}<p>{sentence(host.reload)}</p>{/each}
  </FootNotice>
{/if}
