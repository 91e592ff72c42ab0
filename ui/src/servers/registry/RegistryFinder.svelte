<!-- @component The field that searches the MCP Registry, and the servers that it finds. -->
<script lang="ts">
  import { tick, untrack } from "svelte";
  import { count } from "../../app/words";
  import Badge from "../../components/Badge.svelte";
  import Button from "../../components/Button.svelte";
  import Group from "../../components/Group.svelte";
  import LinkRow from "../../components/LinkRow.svelte";
  import Notice from "../../components/Notice.svelte";
  import type { Offer } from "../../generated";
  import type { RegistrySearch } from "./search.svelte";
  import { KINDS } from "./ways";

  interface Props {
    search: RegistrySearch;
    /** The offer that the user has come back from. */
    last?: Offer;
    onchoose: (offer: Offer) => void;
  }
  const props: Props = $props();
  const { search, last } = untrack(() => ({ ...props }));
  let finder: HTMLElement;

  async function focusRow(index: number) {
    await tick();
    const rows = [...finder.querySelectorAll<HTMLElement>("[role=group] > button")];
    (rows[index] ?? rows.at(-1))?.focus();
  }

  $effect(() => {
    if (last) void focusRow(untrack(() => search.offers.indexOf(last)));
  });

  async function start() {
    await search.start();
    await tick();
    if (finder.contains(document.activeElement)) finder.scrollIntoView();
  }

  async function more() {
    const first = search.offers.length;
    await search.more();
    if (!search.failure) await focusRow(first);
  }
</script>

<div class="stack" bind:this={finder}>
  <p class="muted">Or find it in the MCP Registry.</p>
  <div class="inline">
    <input
      class="grow"
      aria-label="Search the Registry"
      placeholder="A few words of its name"
      spellcheck="false"
      bind:value={search.words}
      onkeydown={(event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        event.preventDefault();
        void start();
      }}
    />
    <Button busy={search.busy} onclick={start}>Search</Button>
  </div>

  {#if search.offers.length > 0}
    <Group>
      {#each search.offers as offer (offer.id)}
        <LinkRow label={offer.id} onclick={() => props.onchoose(offer)}>
          <span class="offer grow">
            <span class="inline">
              <strong class="truncate">{offer.title}</strong>
              <span class="muted small truncate">{offer.publisher}</span>
              {#if offer.deprecated}<Badge tone="warning">Deprecated</Badge>{/if}
            </span>
            <span class="muted small truncate">{offer.description}</span>
          </span>
          {#snippet controls()}
            <span class="muted small">
              {[...new Set(offer.ways.map((way) => KINDS[way.kind].label))].join(" · ") ||
                "Cannot be added"}
            </span>
          {/snippet}
        </LinkRow>
      {/each}
    </Group>
  {:else if search.results && !search.hasMore}
    <Notice title="No server’s name matches “{search.results.words}”">
      The Registry does not search descriptions. Try the product’s name, or paste the server above.
    </Notice>
  {/if}
  {#if search.results?.unreadable}
    <p class="muted small">Left out as not valid: {count(search.results.unreadable, "server")}.</p>
  {/if}
  {#if search.failure}
    <div {@attach (notice) => notice.scrollIntoView({ block: "nearest" })}>
      <Notice tone="danger">{search.failure}</Notice>
    </div>
  {/if}
  {#if search.hasMore}<div><Button onclick={more}>Show more</Button></div>{/if}
</div>

<style>
  .offer {
    display: grid;
    text-align: left;
  }
</style>
