<!-- @component The switch that confines a server, and what it may then reach. -->
<script lang="ts">
  import { asObject } from "../app/json";
  import Group from "../components/Group.svelte";
  import SwitchRow from "../components/SwitchRow.svelte";
  import type { Form } from "./form";
  import { describeSandbox, withNetwork } from "./sandbox";

  let { form = $bindable() }: { form: Form } = $props();
</script>

<Group>
  <SwitchRow
    title="Run in a sandbox"
    description={form.sandboxed
      ? describeSandbox(form.sandbox)
      : "Keeps it to the project’s folder, away from your other files and your keyring."}
    checked={form.sandboxed}
    onchange={(on) => (form.sandboxed = on)}
  />
  {#if form.sandboxed}
    <SwitchRow
      title="Allow the network"
      checked={asObject(form.sandbox).network !== false}
      onchange={(on) => (form.sandbox = withNetwork(form.sandbox, on))}
    />
  {/if}
</Group>
