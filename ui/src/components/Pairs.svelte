<!-- @component An editable list of names with values, such as environment variables. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import X from "@lucide/svelte/icons/x";
  import { tick } from "svelte";
  import Button from "./Button.svelte";
  import ValueField from "./ValueField.svelte";

  interface Props {
    /** What one pair is, such as "Header". */
    noun: string;
    pairs: { name: string; text: string }[];
    examples: [string, string];
    /** Whether the value of this name is shown as dots. */
    hidden?: (name: string) => boolean;
  }
  let { noun, pairs = $bindable(), examples, hidden }: Props = $props();
  let list: HTMLElement;

  async function add() {
    pairs.push({ name: "", text: "" });
    await tick();
    [...list.querySelectorAll("input")].at(-1)?.focus();
  }

  /** Only one of two values with the same name could be saved. */
  const refuseRepeat = (name: string) => (field: HTMLInputElement) => {
    const repeated = name && pairs.filter((pair) => pair.name.trim() === name).length > 1;
    field.setCustomValidity(repeated ? `${name} is in the list twice.` : "");
  };
</script>

<div class="pairs" bind:this={list}>
  {#each pairs as pair, index (pair)}
    <div class="pair" role="group" aria-label={pair.name}>
      <input
        class="mono"
        aria-label="{noun} name"
        placeholder={examples[0]}
        required={pair.text !== ""}
        {@attach refuseRepeat(pair.name.trim())}
        bind:value={pair.name}
      />
      <ValueField
        secret={hidden?.(pair.name.trim())}
        aria-label="{noun} value"
        placeholder={examples[1]}
        bind:value={pair.text}
      />
      <Button
        variant="quiet"
        icon={X}
        aria-label="Remove {pair.name || noun.toLowerCase()}"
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
  .pair {
    display: grid;
    grid-template-columns: minmax(0, 1fr) minmax(0, 1fr) auto;
    align-items: start;
    gap: var(--space-2);
  }
</style>
