<!-- @component Which values of an entry go to the keyring. The user can overrule each guess. -->
<script lang="ts" generics="T extends Token">
  import { count } from "../app/words";
  import Tick from "../components/Tick.svelte";
  import type { Token } from "../generated";
  import { secretStore } from "./store";

  interface Props {
    tokens: T[];
    isChosen: (token: T) => boolean;
    onchange: (token: T, on: boolean) => unknown;
  }
  const { tokens, isChosen, onchange }: Props = $props();
  const others = $derived(tokens.filter((token) => !token.likely));
</script>

{#snippet ticks(some: T[])}
  {#each some as token (token.id)}
    <Tick
      label="Keep {token.label} in {secretStore().name}"
      checked={isChosen(token)}
      onchange={(on) => onchange(token, on)}
    />
  {/each}
{/snippet}

{@render ticks(tokens.filter((token) => token.likely))}
{#if others.length > 0}
  <details>
    <summary>{count(others.length, "value")} not taken for a secret</summary>
    <div class="stack">{@render ticks(others)}</div>
  </details>
{/if}
