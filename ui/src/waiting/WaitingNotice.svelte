<!-- @component Says that one server, or any, has changed its tools. -->
<script lang="ts">
  import { navigation } from "../app/navigation.svelte";
  import { count, list } from "../app/words";
  import Button from "../components/Button.svelte";
  import Notice from "../components/Notice.svelte";
  import { serverLabel, waiting } from "./waiting.svelte";

  const NAMED = 3;

  const { server }: { server?: string } = $props();
  const changes = $derived(waiting.of(server));
  const names = $derived([...new Set(changes.map((change) => change.server))].map(serverLabel));
  const who = $derived(names.length > NAMED ? count(names.length, "server") : list(names));
</script>

{#if changes.length > 0}
  <Notice
    tone="warning"
    title="{count(changes.length, 'change')} by {who} {changes.length > 1
      ? 'wait'
      : 'waits'} for you"
  >
    {waiting.isHeld
      ? "What is new or reworded is held back from the model until you accept it."
      : "The model already reads the new wording, and obeys it."}
    {#snippet actions()}
      <Button onclick={() => navigation.go(server ? `changes/${server}` : "changes")}>
        Review changes
      </Button>
    {/snippet}
  </Notice>
{/if}
