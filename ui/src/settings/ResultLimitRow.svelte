<!-- @component The number of a `resultLimit`, at the top or on a server. -->
<script lang="ts">
  import NumberRow from "../components/NumberRow.svelte";

  const { value, onchange }: { value: number; onchange: (bytes: number) => Promise<unknown> } =
    $props();
</script>

<NumberRow
  title="Most bytes in a result"
  description="Four bytes are about one token. Images pass whole."
  {value}
  min={500}
  max={100_000_000}
  {onchange}
/>
