<!-- @component Offers to convert variables that are spelt as in another host. -->
<script lang="ts">
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import { list } from "../app/words";
  import Button from "../components/Button.svelte";
  import Notice from "../components/Notice.svelte";

  const NAMED = 4;

  /** Without a server, it is about the whole file. */
  const { server }: { server?: string } = $props();
  const places = $derived(
    app.snapshot.foreignVariables
      .filter(({ backend }) => server === undefined || backend === server)
      .map(({ backend, place }) => (server === undefined ? `${backend}’s ${place}` : place)),
  );
  const named = $derived(
    places.length > NAMED ? [...places.slice(0, NAMED), `${places.length - NAMED} more`] : places,
  );
</script>

{#if places.length > 0}
  <Notice tone="warning" title="A variable is spelt as in another host">
    So it is not filled in, in {list(named)}. The router’s spelling is
    <code>{"${env:NAME}"}</code>.
    {#snippet actions()}
      <Button onclick={() => app.after(api.convertVariables(server ?? null))}>Convert</Button>
    {/snippet}
  </Notice>
{/if}
