<!-- @component Makes, changes, renames or removes one profile. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { untrack } from "svelte";
  import TaskDialog from "../app/TaskDialog.svelte";
  import { api } from "../app/api";
  import { withMember } from "../app/lists";
  import { app } from "../app/state.svelte";
  import Button from "../components/Button.svelte";
  import Field from "../components/Field.svelte";
  import Tick from "../components/Tick.svelte";
  import { hostChoices } from "../hosts/attached";
  import ToolPatternsField from "./ToolPatternsField.svelte";
  import { changes, fieldsOf } from "./form";
  import { leaves, leavesLater, otherEntries, withLater, withServer } from "./serverRules";

  const { name: given, onclose }: { name: string | null; onclose: () => void } = $props();
  const replaces = untrack(() => given);
  const before = fieldsOf(replaces === null ? undefined : app.config.profiles[replaces]);
  const fields = $state({ ...before });
  let typedName = $state(replaces ?? "");
  const name = $derived(typedName === replaces ? typedName : typedName.trim());

  const servers = $derived(app.config.entries.map((entry) => entry.name));
  const others = $derived(otherEntries(fields.backends, servers));
  const renamed = $derived(replaces !== null && name !== replaces);
  const applies = $derived(
    fields.hosts.length > 0 || fields.workspaces.trim()
      ? "It applies there by itself, and is not in the tray."
      : "With neither, you switch to it here or in the tray.",
  );

  const save = () =>
    app.after(api.saveProfile({ name, replaces, changes: changes(before, fields) }));

  function removeEntry(entry: string) {
    fields.backends = fields.backends?.filter((other) => other !== entry) ?? null;
  }
</script>

<TaskDialog
  title={replaces === null ? "New profile" : `Edit ${replaces}`}
  action="Save"
  wide
  task={save}
  {onclose}
>
  <Field
    label="Name"
    hint={renamed ? "If a host’s entry has --profile with the old name, change it too." : undefined}
  >
    <input required placeholder="review" bind:value={typedName} />
  </Field>

  <div class="stack part" role="group" aria-label="Servers">
    <h3>Servers that stay</h3>
    <div class="ticks">
      {#each servers as server (server)}
        <Tick
          label={server}
          checked={leaves(fields.backends, server)}
          onchange={(on) => (fields.backends = withServer(fields.backends, server, on))}
        />
      {/each}
    </div>
    <Tick
      label="Servers added later, and those of projects"
      checked={leavesLater(fields.backends)}
      onchange={(on) => (fields.backends = withLater(fields.backends, servers, on))}
    />
    {#if others.length > 0}
      <div class="inline others">
        <span class="muted small">Also in its list:</span>
        {#each others as entry (entry)}
          <code>{entry}</code>
          <Button
            variant="quiet"
            icon={X}
            aria-label="Remove {entry}"
            onclick={() => removeEntry(entry)}
          />
        {/each}
      </div>
    {/if}
  </div>

  <div class="stack part">
    <h3>Tools</h3>
    <Tick
      label="Leave only read-only tools"
      checked={fields.readOnly}
      onchange={(on) => (fields.readOnly = on)}
    />
    <div class="pair">
      <ToolPatternsField label="Hide" placeholder="*delete*" bind:value={fields.disabledTools} />
      <ToolPatternsField
        label="Ask me before"
        placeholder="github__merge_*"
        bind:value={fields.confirmTools}
      />
    </div>
  </div>

  <div class="stack part" role="group" aria-label="Hosts and folders">
    <div>
      <h3>Hosts and folders</h3>
      <p class="muted small">{applies}</p>
    </div>
    <div class="ticks">
      {#each hostChoices(before.hosts) as host (host.id)}
        <Tick
          label={host.name}
          checked={fields.hosts.includes(host.id)}
          onchange={(on) => (fields.hosts = withMember(fields.hosts, host.id, on))}
        />
      {/each}
    </div>
    <Field label="Folders" hint="One a line. Folders within them count too.">
      <textarea
        class="mono"
        rows="2"
        spellcheck="false"
        placeholder="~/work/project"
        bind:value={fields.workspaces}></textarea>
    </Field>
  </div>
</TaskDialog>

<style>
  .part {
    gap: var(--space-2);
    padding-top: var(--space-3);
    border-top: 1px solid var(--border);
  }
  .ticks {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(128px, 1fr));
    gap: var(--space-2);
  }
  .pair {
    display: grid;
    grid-template-columns: 1fr 1fr;
    align-items: start;
    gap: var(--space-3);
  }
  .others {
    flex-wrap: wrap;
  }
</style>
