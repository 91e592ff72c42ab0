<!-- @component A text with its removed and added words marked. -->
<script lang="ts">
  import { SvelteSet } from "svelte/reactivity";
  import { count } from "../app/words";
  import type { Words } from "../generated";
  import SpeltOut from "./SpeltOut.svelte";
  import { fold } from "./difference";

  const { words }: { words: Words[] } = $props();
  const unfolded = new SvelteSet<number>();
</script>

{#each fold(words) as { kind, text, folded }, index (index)}
  {#if kind === "added"}
    <ins><SpeltOut {text} /></ins>
  {:else if kind === "removed"}
    <del><SpeltOut {text} /></del>
  {:else if folded}
    {const open = $derived(unfolded.has(index))}
    <button
      aria-expanded={open}
      onclick={() => (open ? unfolded.delete(index) : unfolded.add(index))}
    >
      {open ? "Fold" : count(folded, "unchanged word")}
    </button>
    {#if open}<SpeltOut {text} />{/if}
  {:else}
    <SpeltOut {text} />
  {/if}
  <wbr />
{/each}

<style>
  ins,
  del,
  button {
    padding: 1px 3px;
    border-radius: 3px;
  }
  ins {
    background: var(--good-soft);
    text-decoration-color: var(--good);
    text-underline-offset: 3px;
  }
  del {
    background: var(--danger-soft);
    color: var(--danger);
  }
  button {
    padding: 0 6px;
    background: var(--fill-strong);
    color: var(--text-muted);
    font: var(--text-sm) / 1.45 var(--font);
  }
</style>
