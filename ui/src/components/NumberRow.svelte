<!-- @component A row with a number, which is saved when the user leaves it or presses Enter. -->
<script lang="ts">
  import Row from "./Row.svelte";

  interface Props {
    title: string;
    description?: string;
    value: number;
    min: number;
    max?: number;
    step?: number;
    onchange: (value: number) => Promise<unknown>;
  }
  const { title, description, value, min, max = 1_000_000, step, onchange }: Props = $props();

  async function save(field: HTMLInputElement) {
    // The step is for the arrow keys. A fraction between two steps is as good as any.
    const betweenSteps = step !== undefined && field.validity.stepMismatch;
    if (!betweenSteps && !field.reportValidity()) return;
    try {
      await onchange(field.valueAsNumber);
    } catch (error) {
      field.valueAsNumber = value;
      throw error;
    }
  }
</script>

<Row {title} {description}>
  <input
    type="number"
    aria-label={title}
    required
    {value}
    {min}
    {max}
    {step}
    onchange={(event) => save(event.currentTarget)}
  />
</Row>
