<!-- @component The first step of adding a server: paste whatever its README gives, or search for it. -->
<script lang="ts">
  import TaskDialog from "../app/TaskDialog.svelte";
  import { api } from "../app/api";
  import Button from "../components/Button.svelte";
  import type { Draft, Offer } from "../generated";
  import { dialogs } from "./dialogs.svelte";
  import OfferDialog from "./registry/OfferDialog.svelte";
  import RegistryFinder from "./registry/RegistryFinder.svelte";
  import { RegistrySearch } from "./registry/search.svelte";

  const examples = [
    "npx -y @playwright/mcp@latest",
    "https://mcp.example.com/mcp",
    '{ "mcpServers": { … } }',
  ];
  let text = $state("");
  let drafts: Draft[] = [{ name: "", entry: {} }];
  const search = new RegistrySearch();
  let offer = $state.raw<Offer>();
  let showsOffer = $state(false);

  function choose(chosen: Offer) {
    offer = chosen;
    showsOffer = true;
  }

  function next() {
    dialogs.open = { kind: "add", drafts };
  }
</script>

{#if offer && showsOffer}
  <OfferDialog {offer} onback={() => (showsOffer = false)} onclose={dialogs.close} />
{:else}
  <TaskDialog
    title="Add a server"
    action="Continue"
    wide
    task={async () => (drafts = await api.parsePasted(text))}
    ondone={next}
    onclose={dialogs.close}
  >
    <p class="muted">
      Paste the JSON from the server’s README, a command line, its address or an install link.
    </p>
    <textarea
      class="mono"
      rows="6"
      required
      spellcheck="false"
      aria-label="JSON, command line or address"
      placeholder={examples.join("\n\n")}
      bind:value={text}
      onkeydown={(event) => {
        if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
          event.currentTarget.form?.requestSubmit();
        }
      }}></textarea>
    <RegistryFinder {search} last={offer} onchoose={choose} />
    {#snippet aside()}<Button onclick={next}>Fill in a form</Button>{/snippet}
  </TaskDialog>
{/if}
