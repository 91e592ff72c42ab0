<!-- @component The settings that limit what servers can put before the model. -->
<script lang="ts">
  import { app } from "../app/state.svelte";
  import Group from "../components/Group.svelte";
  import Row from "../components/Row.svelte";
  import Segmented from "../components/Segmented.svelte";
  import SwitchRow from "../components/SwitchRow.svelte";
  import type { ChangePolicy } from "../generated";
  import ResultLimitRow from "./ResultLimitRow.svelte";
  import { SUGGESTED_RESULT_LIMIT } from "./resultLimit";

  const policies: { value: ChangePolicy; label: string; effect: string }[] = [
    { value: "notify", label: "Tell me", effect: "The model gets it, and you see what changed." },
    { value: "hold", label: "Hold it", effect: "The model does not get it until you accept it." },
    { value: "off", label: "Trust it", effect: "Nothing is compared." },
  ];
  const { toolChanges, resultLimit } = $derived(app.config);
</script>

<Group title="What reaches the model">
  <Row
    title="When a server changes a tool"
    description={policies.find(({ value }) => value === toolChanges)?.effect}
  >
    <Segmented
      label="When a server changes a tool"
      options={policies}
      value={toolChanges}
      onchange={(policy) => app.set("toolChanges", policy === "notify" ? null : policy)}
    />
  </Row>
  <SwitchRow
    title="Limit big results"
    description="The model gets the beginning, and can read on. A server can have its own limit."
    checked={Boolean(resultLimit)}
    onchange={(on) => app.set("resultLimit", on ? SUGGESTED_RESULT_LIMIT : null)}
  />
  {#if resultLimit}
    <ResultLimitRow value={resultLimit} onchange={(bytes) => app.set("resultLimit", bytes)} />
  {/if}
</Group>
