<!-- @component Sets or replaces a secret. Nothing ever reads one back. -->
<script lang="ts">
  import { untrack } from "svelte";
  import TaskDialog from "../app/TaskDialog.svelte";
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import { tidy } from "../app/words";
  import Field from "../components/Field.svelte";
  import ValueField from "../components/ValueField.svelte";
  import { secretStore } from "./store";

  const { name: given, onclose }: { name?: string; onclose: () => void } = $props();
  let name = $state(untrack(() => given) ?? "");
  let value = $state("");
  const secrets = untrack(() => app.snapshot.secrets);
  const replaces = $derived(secrets.some((it) => it.stored && it.name === name.trim()));
</script>

<TaskDialog
  title={given ? `${replaces ? "Replace" : "Set"} ${given}` : "Add a secret"}
  action={replaces ? "Replace" : "Save"}
  task={() => app.after(api.setSecret(name.trim(), tidy(value)))}
  {onclose}
>
  {#if !given}
    <Field label="Name" hint={`A server’s entry uses it as \${keyring:${name.trim() || "NAME"}}`}>
      <input class="mono" required placeholder="GITHUB_TOKEN" bind:value={name} />
    </Field>
  {/if}
  <Field
    label="Value"
    hint="It goes to {secretStore().name}, and is never shown again. Servers that use it restart."
  >
    <ValueField secret required bind:value />
  </Field>
</TaskDialog>
