<!-- @component A row with a number, saved on leaving it or on Enter. A refused one does not stay. -->
<script lang="ts">
  import { explain } from "../app/words";
  import Row from "./Row.svelte";

  interface Props {
    title: string;
    description?: string;
    value: number;
    min: number;
    max?: number;
    /** For the arrow keys. With one, any fraction is allowed. */
    step?: number;
    onchange: (value: number) => Promise<unknown>;
  }
  const { title, description, value, min, max = 1_000_000, step, onchange }: Props = $props();
  let refused = $state.raw<{ reason: string; kept: number }>();
  const refusal = $derived(
    refused?.kept === value ? `${refused.reason} It is still ${value}.` : undefined,
  );

  function checked(number: number): number {
    const whole = step === undefined;
    if (number >= min && number <= max && (!whole || Number.isInteger(number))) return number;
    const kind = whole ? "whole number" : "number";
    throw new Error(`it must be a ${kind} from ${min} to ${max.toLocaleString("en")}`);
  }

  async function save(field: HTMLInputElement) {
    const typed = field.value;
    refused = undefined;
    try {
      await onchange(checked(field.valueAsNumber));
    } catch (error) {
      refused = { reason: explain(error), kept: value };
    }
    // The user may have typed on meanwhile.
    if (field.value === typed) field.value = String(value);
  }
</script>

<Row {title} {description} {refusal}>
  <input
    type="number"
    aria-label={title}
    {value}
    {min}
    {max}
    {step}
    onchange={(event) => save(event.currentTarget)}
  />
</Row>
