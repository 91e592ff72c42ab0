<!-- @component The audit log and the rate limit. -->
<script lang="ts">
  import TaskDialog from "../app/TaskDialog.svelte";
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import Button from "../components/Button.svelte";
  import Group from "../components/Group.svelte";
  import NumberRow from "../components/NumberRow.svelte";
  import Pairs from "../components/Pairs.svelte";
  import Row from "../components/Row.svelte";
  import SwitchRow from "../components/SwitchRow.svelte";
  import type { RateLimits } from "../generated";

  const audit = $derived(app.config.plugins.some((plugin) => plugin.name === "audit"));
  const rateLimit = $derived(app.config.plugins.find((plugin) => plugin.name === "rate-limit"));
  const ownLimits = $derived(Object.entries(rateLimit?.limits ?? {}));
  let editing = $state<{ name: string; text: string }[]>();

  const switchAudit = (on: boolean) =>
    app.edit(
      on
        ? { kind: "setPlugin", plugin: { name: "audit" } }
        : { kind: "removePlugin", name: "audit" },
    );

  const setLimits = (change: Partial<RateLimits>) =>
    app.edit(() => {
      const saved = app.config.plugins.find((plugin) => plugin.name === "rate-limit");
      if (!saved) throw new Error("the rate limit has been switched off");
      return { kind: "setPlugin", plugin: { ...saved, ...change } };
    });

  function editOwnLimits() {
    editing = ownLimits.map(([name, limit]) => ({ name, text: String(limit) }));
  }

  async function saveOwnLimits() {
    const named = (editing ?? []).filter(({ name }) => name.trim());
    const limits = named.map(({ name, text }) => {
      if (!/^\s*\d{1,9}\s*$/.test(text)) {
        throw new Error(`the limit for “${name}” must be a whole number`);
      }
      return [name.trim(), Number(text)] as const;
    });
    await setLimits({ limits: Object.fromEntries(limits) });
  }
</script>

<Group title="Plugins">
  <SwitchRow
    title="Audit log"
    description="Logs every routing decision and call, without argument values."
    checked={audit}
    onchange={switchAudit}
  >
    {#if audit}<Button onclick={() => api.open("logFolder")}>Show log</Button>{/if}
  </SwitchRow>
  <SwitchRow
    title="Rate limit"
    description="Stops a model that calls one tool over and over, and tells it when to retry."
    checked={rateLimit !== undefined}
    onchange={(on) => app.switchFeature("rateLimit", on)}
  />
  {#if rateLimit}
    <NumberRow
      title="Calls a minute"
      description="For each tool, from all hosts together."
      value={rateLimit.defaultLimit}
      min={1}
      onchange={(defaultLimit) => setLimits({ defaultLimit })}
    />
    <Row
      title="Limits for single tools"
      description={ownLimits.map(([tool, limit]) => `${tool}: ${limit}`).join(", ") || "None"}
    >
      <Button onclick={editOwnLimits}>Edit…</Button>
    </Row>
  {/if}
</Group>

{#if editing}
  <TaskDialog
    title="Limits for single tools"
    action="Save"
    task={saveOwnLimits}
    onclose={() => (editing = undefined)}
  >
    <p class="muted">Calls a minute for a tool’s name, or for a pattern with a * in it.</p>
    <Pairs noun="Limit" examples={["github__create_*", "10"]} bind:pairs={editing} />
  </TaskDialog>
{/if}
