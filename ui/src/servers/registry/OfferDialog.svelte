<!-- @component Shows who lists a server and what will run, asks for what it needs, tests it and adds it. -->
<script lang="ts">
  import { onDestroy, untrack } from "svelte";
  import TaskDialog from "../../app/TaskDialog.svelte";
  import { api, isFailure } from "../../app/api";
  import { navigation } from "../../app/navigation.svelte";
  import { app } from "../../app/state.svelte";
  import { explain, sentence } from "../../app/words";
  import Button from "../../components/Button.svelte";
  import Dialog from "../../components/Dialog.svelte";
  import Field from "../../components/Field.svelte";
  import Notice from "../../components/Notice.svelte";
  import Segmented from "../../components/Segmented.svelte";
  import type { Offer, Way } from "../../generated";
  import InputFields from "./InputFields.svelte";
  import { KINDS, answersFor, freeName, preferredWay, wayOptions } from "./ways";

  const props: { offer: Offer; onback: () => void; onclose: () => void } = $props();
  const { offer, onback, onclose } = untrack(() => ({ ...props }));

  const taken = app.config.entries.map((entry) => entry.name);
  let name = $state(freeName(offer.name, taken));
  let way = $state.raw(preferredWay(offer.ways));
  const download = $derived(way && KINDS[way.kind].download);
  let typed = $state<Partial<Record<string, string>>>({});
  let preview = $state("");
  let testing = $state(false);
  let failedWay = $state.raw<Way>();
  let isGone = false;
  onDestroy(() => (isGone = true));

  $effect(() => {
    if (!way) return;
    let isCurrent = true;
    const asked = api.previewListed(way, answersFor(way, typed));
    void asked.catch(explain).then((text) => isCurrent && (preview = text));
    return () => (isCurrent = false);
  });

  async function add(test: boolean) {
    if (!way) return;
    const server = { name, way, answers: answersFor(way, typed) };
    testing = test;
    try {
      if (test) await api.testListed(server);
      if (isGone) throw new Error("it was cancelled during its test");
      await app.after(api.addListed(server));
      navigation.go("servers");
    } catch (error) {
      if (isFailure(error) && error.code === "test_failed") failedWay = server.way;
      throw error;
    } finally {
      testing = false;
    }
  }
</script>

{#snippet about()}
  <p class="selectable">{offer.description}</p>
  <dl class="selectable">
    <dt class="muted">Publisher</dt>
    <dd>{offer.publisher}</dd>
    <dt class="muted">Repository</dt>
    <dd>{offer.repository ?? "None given"}</dd>
    <dt class="muted">Listed as</dt>
    <dd>{offer.id} {offer.version}</dd>
  </dl>
  {#if offer.deprecated}<Notice tone="warning">Its publisher has deprecated it.</Notice>{/if}
{/snippet}

{#if way}
  <TaskDialog
    title="Add {offer.title}"
    action="Test and add"
    wide
    task={() => add(true)}
    other={failedWay === way ? { action: "Add anyway", task: () => add(false) } : undefined}
    {onclose}
  >
    {@render about()}
    <div class="identity">
      <Field label="Name"><input required maxlength="100" bind:value={name} /></Field>
      {#if offer.ways.length > 1}
        <Segmented label="How it runs" options={wayOptions(offer.ways)} bind:value={way} />
      {/if}
    </div>
    {#key way}<InputFields inputs={way.inputs} bind:typed />{/key}
    <section aria-label="What will run">
      <h3>{way.kind === "hosted" ? "Address" : "Command"}</h3>
      <pre>{preview || way.command}</pre>
      <p class="muted small">Anyone can list a server, and the Registry reviews none.</p>
    </section>
    {#if way.unpinned}
      <Notice tone="warning">Its image is tagged latest, so what runs can change.</Notice>
    {/if}
    {#if way.missingRunner && download}
      <Notice tone="warning">
        It needs {way.missingRunner}, which was not found.
        {#snippet actions()}
          <Button onclick={() => api.open(download[1])}>{download[0]}</Button>
        {/snippet}
      </Notice>
    {/if}
    {#if testing}
      <div {@attach (notice) => notice.scrollIntoView()}>
        <Notice title="Testing">A first download can take a minute.</Notice>
      </div>
    {/if}
    {#snippet aside()}<Button onclick={onback}>Back</Button>{/snippet}
  </TaskDialog>
{:else}
  <Dialog title={offer.title} wide {onclose}>
    {@render about()}
    <Notice tone="warning" title="It cannot be added from here">
      {#each offer.obstacles as obstacle (obstacle)}<p>{sentence(obstacle)}</p>{/each}
    </Notice>
    {#snippet actions()}<Button onclick={onback}>Back</Button>{/snippet}
  </Dialog>
{/if}

<style>
  dl {
    display: grid;
    grid-template-columns: max-content 1fr;
    gap: var(--space-1) var(--space-3);
  }
  .identity {
    display: flex;
    flex-wrap: wrap;
    align-items: end;
    gap: var(--space-3);
  }
  .identity > :global(label) {
    flex: 1 1 160px;
  }
  section {
    display: grid;
    gap: var(--space-1);
  }
  h3 {
    font-weight: 500;
  }
</style>
