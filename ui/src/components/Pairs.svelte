<!-- @component An editable list of names with values, such as environment variables. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import X from "@lucide/svelte/icons/x";
  import { tick } from "svelte";
  import Button from "./Button.svelte";

  interface Props {
    /** What one pair is, such as "Header". */
    noun: string;
    pairs: [string, string][];
    examples: [string, string];
    /** Whether the value of this name is shown as dots. */
    hidden?: (name: string) => boolean;
  }
  let { noun, pairs = $bindable(), examples, hidden }: Props = $props();
  let list: HTMLElement;

  async function add() {
    pairs.push(["", ""]);
    await tick();
    [...list.querySelectorAll("input")].at(-2)?.focus();
  }
</script>

<div class="pairs" bind:this={list}>
  {#each pairs as pair, index (pair)}
    <div class="inline">
      <input
        class="mono grow"
        aria-label="{noun} name"
        placeholder={examples[0]}
        required={pair[1] !== ""}
        bind:value={pair[0]}
      />
      <input
        class="mono grow"
        type={hidden?.(pair[0]) ? "password" : "text"}
        aria-label="{noun} value"
        placeholder={examples[1]}
        bind:value={pair[1]}
      />
      <Button
        variant="quiet"
        icon={X}
        aria-label="Remove {pair[0] || noun.toLowerCase()}"
        onclick={() => pairs.splice(index, 1)}
      />
    </div>
  {/each}
  <div><Button icon={Plus} onclick={add}>Add {noun.toLowerCase()}</Button></div>
</div>

<style>
  .pairs {
    display: grid;
    gap: 6px;
  }
</style>
