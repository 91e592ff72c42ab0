<!-- @component Shows the dialog about a server that is open. -->
<script lang="ts">
  import SecretDialog from "../secrets/SecretDialog.svelte";
  import EntryDialog from "./EntryDialog.svelte";
  import PasteDialog from "./PasteDialog.svelte";
  import { dialogs } from "./dialogs.svelte";

  const { open } = $derived(dialogs);
</script>

{#key open}
  {#if open?.kind === "paste"}
    <PasteDialog />
  {:else if open?.kind === "add" && open.drafts[0]}
    <EntryDialog draft={open.drafts[0]} waiting={open.drafts.slice(1)} />
  {:else if open?.kind === "edit"}
    <EntryDialog draft={open.draft} existing />
  {:else if open?.kind === "secret"}
    <SecretDialog name={open.name} onclose={dialogs.close} />
  {/if}
{/key}
