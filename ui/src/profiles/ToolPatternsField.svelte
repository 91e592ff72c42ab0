<!-- @component A list of tool patterns, with the tools that it covers, so that a typo shows. -->
<script lang="ts">
  import { api } from "../app/api";
  import { count } from "../app/words";
  import Field from "../components/Field.svelte";
  import { lines } from "./form";

  const MOST_NAMED = 3;

  interface Props {
    label: string;
    placeholder: string;
    value: string;
  }
  let { label, placeholder, value = $bindable() }: Props = $props();
  let covered = $state.raw<string[]>();

  $effect(() => {
    const typed = value;
    if (!typed.trim()) covered = undefined;
    else void api.coveredTools(lines(typed)).then((tools) => typed === value && (covered = tools));
  });

  const hint = $derived.by(() => {
    if (!covered) return "One a line. * stands for any text.";
    if (covered.length === 0) return "Covers no tool that is known now.";
    const more = covered.length > MOST_NAMED ? ", …" : "";
    return `Covers ${count(covered.length, "tool")}: ${covered.slice(0, MOST_NAMED).join(", ")}${more}`;
  });
</script>

<Field {label} {hint}>
  <textarea class="mono" rows="2" spellcheck="false" {placeholder} bind:value></textarea>
</Field>
