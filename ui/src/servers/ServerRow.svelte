<!-- @component A server in a list: how it is doing, and the button that mends it. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { navigation } from "../app/navigation.svelte";
  import LinkRow from "../components/LinkRow.svelte";
  import Monogram from "../components/Monogram.svelte";
  import Remedy from "./Remedy.svelte";
  import ServerState from "./ServerState.svelte";
  import type { Server } from "./servers";

  interface Props {
    server: Server;
    dim?: boolean;
    /** More controls. */
    children?: Snippet;
  }
  const { server, dim = false, children }: Props = $props();
  const label = $derived(server.label ?? server.name);
</script>

<LinkRow {label} onclick={() => navigation.go(`servers/${server.name}`)}>
  <Monogram name={label} {dim} />
  <span class="grow lines">
    <span class="name truncate">{label}</span>
    <ServerState {server} />
  </span>
  {#snippet controls()}
    {#if server.error && server.needsAttention}<Remedy {server} error={server.error} />{/if}
    {@render children?.()}
  {/snippet}
</LinkRow>

<style>
  .lines {
    display: grid;
  }
  .name {
    font-weight: 550;
  }
</style>
