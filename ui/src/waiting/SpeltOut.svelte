<!-- @component A server's text, in which the spelt-out invisible characters stand out. -->
<script lang="ts">
  import { splitInvisible } from "./difference";

  const { text }: { text: string } = $props();
</script>

{#each splitInvisible(text) as piece, index (index)}
  {#if piece.invisible}<mark class="mono" title="Invisible">
      {piece.text}
    </mark>{:else}{piece.text}{/if}
{/each}

<style>
  mark {
    padding: 1px 3px;
    border-radius: 3px;
    background: var(--danger);
    color: var(--surface);
    font-weight: 600;
  }
</style>
