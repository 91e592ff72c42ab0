<!-- @component Where a server starts, and which profiles limit it. Most servers have neither note. -->
<script lang="ts">
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import Funnel from "@lucide/svelte/icons/funnel";
  import { app } from "../app/state.svelte";
  import { toasts } from "../app/toasts.svelte";
  import Button from "../components/Button.svelte";
  import type { Entry, ProfileEffect } from "../generated";
  import { serverNote } from "./profiles";

  const { entry, effects }: { entry: Entry; effects: ProfileEffect[] } = $props();
  /** One that names the folder has a copy for each, wherever it starts. */
  const canShare = $derived(
    entry.shared && !JSON.stringify(entry.transport).includes("${workspaceFolder"),
  );

  async function share() {
    const { name } = entry;
    await app.edit({ kind: "setBackendKey", name, key: "inWorkspace", value: null });
    toasts.show(`Projects now share ${name}. Its relative paths start at your home folder.`);
  }
</script>

{#if entry.inWorkspace || effects.length > 0}
  <ul class="muted small" aria-label="Notes">
    {#if entry.inWorkspace}
      <li class="inline">
        <FolderOpen size={14} />
        <span class="grow">It starts in the project’s folder, with one copy for each project.</span>
        {#if canShare}<Button onclick={share}>Share one copy</Button>{/if}
      </li>
    {/if}
    {#each effects as effect (effect.profile)}
      <li class="inline"><Funnel size={14} /><span class="grow">{serverNote(effect)}</span></li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    display: grid;
    gap: var(--space-1);
    margin: 0 2px;
    overflow-wrap: anywhere;
  }
</style>
