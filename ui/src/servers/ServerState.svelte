<!-- @component One line on how a server is doing. -->
<script lang="ts">
  import Dot from "../components/Dot.svelte";
  import { type Server, stateDetail } from "./servers";

  const { server }: { server: Server } = $props();
  const detail = $derived(stateDetail(server));
</script>

<span class="inline small muted">
  <Dot tone={server.tone} pulse={server.busy} />
  <span class="words" title={detail}>
    <span class={{ loud: server.needsAttention }} data-tone={server.tone}>{server.state}</span>
    {#if detail}· {detail}{/if}
  </span>
</span>

<style>
  .inline {
    align-items: baseline;
    gap: 6px;
  }
  .words {
    display: -webkit-box;
    overflow: hidden;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  .loud {
    color: var(--tone);
    font-weight: 500;
  }
</style>
