<!-- @component Offers to move tokens that stand in router.json to the keyring. -->
<script lang="ts">
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import { list } from "../app/words";
  import Button from "../components/Button.svelte";
  import Notice from "../components/Notice.svelte";
  import type { PlainToken } from "../generated";
  import { secretStore } from "./store";

  const { server, found }: { server: string | null; found: PlainToken[] } = $props();
  const { name: store, isReadOnly } = $derived(secretStore());
  const tokens = $derived(found.map(({ token }) => token));

  function move() {
    const ids = tokens.map((token) => token.id);
    return app.after(api.moveToKeyring(server, ids));
  }
</script>

<Notice tone="warning" title="{server ?? 'A setting'} has a token in plain text">
  Any program that reads router.json can see {list(tokens.map((token) => token.label))}.
  {#if isReadOnly}Put it into {store}, and name it as {"${keyring:NAME}"}.{/if}
  {#snippet actions()}
    {#if !isReadOnly}<Button onclick={move}>Move to {store.replace("the ", "")}</Button>{/if}
  {/snippet}
</Notice>
