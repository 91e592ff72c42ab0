<!-- @component Offers to move the servers that were added to a connected host, one host at a time. -->
<script lang="ts">
  import { api } from "../app/api";
  import { navigation } from "../app/navigation.svelte";
  import { app } from "../app/state.svelte";
  import { count, list } from "../app/words";
  import Button from "../components/Button.svelte";
  import FootNotice from "./FootNotice.svelte";

  const MOST_NAMES = 3;
  const host = $derived(app.hosts.find((host) => host.addedServers.length > 0));
</script>

{#if host}
  {const { id, name, addedServers: added } = $derived(host)}
  {const subject = $derived(
    added.length > MOST_NAMES ? count(added.length, "server") : list(added),
  )}
  <FootNotice title="{name} runs {subject} outside the router">
    Behind the router a server runs once, with its tokens in the keyring.
    {#snippet actions()}
      <Button onclick={() => app.afterHostChange(api.leaveServers(id))}>Leave there</Button>
      <Button variant="primary" onclick={() => navigation.go(`move/${id}`)}>Move…</Button>
    {/snippet}
  </FootNotice>
{/if}
