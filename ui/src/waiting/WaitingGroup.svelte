<!-- @component One server's waiting changes, a batch at a time, and accepting them. -->
<script lang="ts">
  import { tick } from "svelte";
  import { count } from "../app/words";
  import Badge from "../components/Badge.svelte";
  import Button from "../components/Button.svelte";
  import Group from "../components/Group.svelte";
  import type { ToolChange } from "../generated";
  import ChangedWords from "./ChangedWords.svelte";
  import SpeltOut from "./SpeltOut.svelte";
  import { addsInvisible, gravestFirst } from "./difference";
  import { serverLabel, waiting } from "./waiting.svelte";

  const BATCH = 25;
  const PARTS: Partial<Record<string, string>> = {
    description: "Description",
    inputSchema: "Arguments",
    outputSchema: "Result",
    readOnlyHint: "Claims to be read-only",
  };

  const { server }: { server: string } = $props();
  let limit = $state(BATCH);
  const changes = $derived(gravestFirst(waiting.of(server)));

  /** The pressed button goes, so the keyboard moves on to what comes in its place. */
  async function keepingFocus(work: () => unknown, place: number) {
    const group = document.querySelector(
      `section[aria-label="${CSS.escape(serverLabel(server))}"]`,
    );
    await work();
    await tick();
    const rows = [...(group?.isConnected ? group.querySelectorAll("article") : [])];
    (rows[place] ?? rows.at(-1) ?? document.querySelector("h1"))?.focus();
  }

  const accept = (shown: ToolChange[], place = 0) =>
    keepingFocus(() => waiting.accept(shown), place);
</script>

<Group title={serverLabel(server)} description={count(changes.length, "change")}>
  {#snippet actions()}
    {#if changes.length > 1}
      <Button onclick={() => accept(changes)}>Accept all {changes.length}</Button>
    {/if}
  {/snippet}
  {#each changes.slice(0, limit) as change, place (JSON.stringify([change.tool, change.id]))}
    {const label = $derived(change.tool === null ? "The server’s instructions" : change.label)}
    <article class="stack" aria-label={label} tabindex="-1">
      <div class="inline">
        <h3 class="selectable"><SpeltOut text={label} /></h3>
        {#if change.isNew}<Badge tone="accent">New</Badge>{/if}
        {#if addsInvisible(change)}<Badge tone="danger">Invisible characters</Badge>{/if}
        <span class="grow"></span>
        <Button onclick={() => accept([change], place)}>Accept</Button>
      </div>
      {#each change.parts as { name, words } (name)}
        <div>
          {#if change.tool !== null}<p class="muted small">{PARTS[name] ?? name}</p>{/if}
          <p class={["selectable", { mono: name !== "description" }]}><ChangedWords {words} /></p>
        </div>
      {/each}
    </article>
  {/each}
  {#if changes.length > limit}
    <div class="inline more">
      <p class="muted grow">{count(changes.length - limit, "more change")}</p>
      <Button onclick={() => keepingFocus(() => (limit += BATCH), limit)}>Show more</Button>
    </div>
  {/if}
</Group>

<style>
  article,
  .more {
    gap: var(--space-2);
    padding: var(--space-3) var(--space-4);
    outline-offset: -2px;
    overflow-wrap: anywhere;
  }
</style>
