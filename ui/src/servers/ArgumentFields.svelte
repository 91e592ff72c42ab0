<!-- @component A command's arguments, one field for each, so that none is split or trimmed. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import X from "@lucide/svelte/icons/x";
  import { tick } from "svelte";
  import Button from "../components/Button.svelte";
  import ValueField from "../components/ValueField.svelte";
  import { type Argument, newArgument } from "./form";

  let { args = $bindable() }: { args: Argument[] } = $props();
  let list: HTMLElement;

  async function focus(index: number) {
    await tick();
    (
      list.querySelectorAll("textarea")[index] ?? [...list.querySelectorAll("button")].at(-1)
    )?.focus();
  }

  function insert(index: number) {
    args.splice(index, 0, newArgument());
    return focus(index);
  }

  function remove(index: number) {
    args.splice(index, 1);
    return focus(index);
  }
</script>

<div class="list" bind:this={list}>
  {#each args as argument, index (argument.key)}
    <div class="inline">
      <ValueField
        aria-label="Argument {index + 1}"
        placeholder="Empty"
        onenter={() => insert(index + 1)}
        bind:value={argument.text}
      />
      <span class="buttons">
        <Button
          variant="quiet"
          icon={Plus}
          aria-label="Insert before argument {index + 1}"
          onclick={() => insert(index)}
        />
        <Button
          variant="quiet"
          icon={X}
          aria-label="Remove argument {index + 1}"
          onclick={() => remove(index)}
        />
      </span>
    </div>
  {/each}
  <div><Button icon={Plus} onclick={() => insert(args.length)}>Add argument</Button></div>
</div>

<style>
  .list {
    display: grid;
    gap: var(--space-1);
  }
  .buttons {
    display: flex;
    align-self: flex-start;
  }
</style>
