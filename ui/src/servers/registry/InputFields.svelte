<!-- @component The values that a listed server needs, with the optional ones folded away. -->
<script lang="ts">
  import { count } from "../../app/words";
  import Field from "../../components/Field.svelte";
  import ValueField from "../../components/ValueField.svelte";
  import type { Input } from "../../generated";
  import { keyOf } from "./ways";

  interface Props {
    inputs: Input[];
    typed: Partial<Record<string, string>>;
  }
  let { inputs, typed = $bindable() }: Props = $props();
  const optional = $derived(inputs.filter((input) => !input.required));

  const hint = ({ description, secret }: Input) =>
    [description, secret && "Kept in the keyring"].filter(Boolean).join(" · ");
</script>

{#snippet fields(some: Input[])}
  {#each some as input (input.name)}
    <Field label={input.name} hint={hint(input)}>
      {#if input.choices.length > 0 && !input.secret}
        <select required={input.required} bind:value={typed[keyOf(input)]}>
          <option value="">{input.default ? `${input.default} (default)` : "Not set"}</option>
          {#each new Set(input.choices) as choice (choice)}<option>{choice}</option>{/each}
        </select>
      {:else}
        <ValueField
          secret={input.secret}
          required={input.required}
          placeholder={input.default ?? input.placeholder}
          bind:value={typed[keyOf(input)]}
        />
      {/if}
    </Field>
  {/each}
{/snippet}

{@render fields(inputs.filter((input) => input.required))}
{#if optional.length > 0}
  <details>
    <summary>{count(optional.length, "optional value")}</summary>
    <div class="stack">{@render fields(optional)}</div>
  </details>
{/if}
