<!-- @component The rows for a server's own `resultLimit`, which 0 lifts. -->
<script lang="ts">
  import { app } from "../app/state.svelte";
  import { count } from "../app/words";
  import Row from "../components/Row.svelte";
  import Segmented from "../components/Segmented.svelte";
  import type { Entry } from "../generated";
  import ResultLimitRow from "../settings/ResultLimitRow.svelte";
  import { SUGGESTED_RESULT_LIMIT } from "../settings/resultLimit";

  const { entry }: { entry: Entry } = $props();
  const { name, resultLimit: own } = $derived(entry);
  const general = $derived(app.config.resultLimit ?? 0);
  const limit = $derived(own ?? general);
  const options = $derived([
    { label: "As in Settings", value: null },
    { label: "No limit", value: 0 },
    { label: "Own limit", value: limit || general || SUGGESTED_RESULT_LIMIT },
  ]);

  const set = (value: number | null) =>
    app.edit({ kind: "setBackendKey", name, key: "resultLimit", value });
</script>

<Row
  title="Big results"
  description={limit
    ? `The model gets the first ${count(limit, "byte")}, and can read on.`
    : "The model gets them whole."}
>
  <Segmented label="Big results" {options} value={own} onchange={set} />
</Row>
{#if own}<ResultLimitRow value={own} onchange={set} />{/if}
