<!-- @component One server of an import's preview, with its tick and its tokens. -->
<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronUp from "@lucide/svelte/icons/chevron-up";
  import { withMember } from "../app/lists";
  import { app } from "../app/state.svelte";
  import { count, list, sentence } from "../app/words";
  import Badge from "../components/Badge.svelte";
  import Button from "../components/Button.svelte";
  import type { PlannedServer, Token } from "../generated";
  import Tick from "../components/Tick.svelte";
  import { type Setup, isMoving } from "./setup.svelte";

  const { setup, server }: { setup: Setup; server: PlannedServer } = $props();
  const { key, name, action, tokens } = $derived(server);
  const chosen = $derived(tokens.filter((token) => token.likely).map((token) => token.id));
  const notes = $derived([
    ...(server.reason && action === "stay" ? [server.reason] : []),
    ...(server.workspace ? [`only for ${app.shortPath(server.workspace)}`] : []),
    ...(isMoving(server) ? server.notes : []),
  ]);
  let open = $state(false);

  function chooseToken(token: Token, on: boolean) {
    const secrets = { ...setup.request.secrets, [key]: withMember(chosen, token.id, on) };
    return setup.choose({ secrets });
  }
</script>

<div class="server" role="group" aria-label={name}>
  <div class="inline">
    <div class="grow">
      <Tick
        label={name}
        checked={isMoving(server)}
        disabled={action === "stay"}
        onchange={(on) => setup.choose({ skip: withMember(setup.request.skip, key, !on) })}
      />
      <p class="under mono muted truncate" title={server.summary}>{server.summary}</p>
    </div>
    {#if setup.hosts.length > 1}<span class="muted small from">{list(server.hosts)}</span>{/if}
    {#if action === "stay"}<Badge>Cannot move</Badge>{/if}
    {#if action === "alreadyThere"}<Badge>Already here</Badge>{/if}
    {#if action === "add" && tokens.length > 0}
      <Button
        variant="quiet"
        icon={open ? ChevronUp : ChevronDown}
        aria-expanded={open}
        onclick={() => (open = !open)}
      >
        {chosen.length > 0 ? count(chosen.length, "token") : "No token"}
      </Button>
    {/if}
  </div>
  {#each notes as note, index (index)}<p class="under muted small">{sentence(note)}</p>{/each}
  {#if open && action === "add"}
    <div class="under stack tokens">
      {#each tokens as token (token.id)}
        <Tick
          label="Keep {token.label} in the keyring"
          checked={token.likely}
          onchange={(on) => chooseToken(token, on)}
        />
      {/each}
    </div>
  {/if}
</div>

<style>
  .server {
    padding: 10px var(--space-3) 10px var(--space-4);
  }
  .under {
    margin-left: var(--space-5);
  }
  .from {
    max-width: 30%;
    text-align: right;
  }
  .tokens {
    gap: var(--space-2);
    margin-block: var(--space-2) var(--space-1);
  }
</style>
