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
  import type { PluginChoice, RateLimits } from "../generated";

  const DEFAULT_LIMITS = { defaultLimit: 60, limits: {} };

  const audit = $derived(app.config.plugins.some((plugin) => plugin.name === "audit"));
  const rateLimit = $derived(app.config.plugins.find((plugin) => plugin.name === "rate-limit"));
  const ownLimits = $derived(Object.entries(rateLimit?.limits ?? {}));
  let editing = $state<[string, string][]>();

  const switchPlugin = (plugin: PluginChoice, on: boolean) =>
    app.edit(on ? { kind: "setPlugin", plugin } : { kind: "removePlugin", name: plugin.name });

  const setLimits = (change: Partial<RateLimits>) =>
    switchPlugin({ name: "rate-limit", ...DEFAULT_LIMITS, ...rateLimit, ...change }, true);

  async function saveOwnLimits() {
    const named = (editing ?? []).filter(([tool]) => tool.trim());
    const limits = named.map(([tool, limit]) => {
      if (!/^\s*\d{1,9}\s*$/.test(limit)) {
        throw new Error(`the limit for “${tool}” must be a whole number`);
      }
      return [tool.trim(), Number(limit)] as const;
    });
    await setLimits({ limits: Object.fromEntries(limits) });
  }
</script>

<Group title="Plugins">
  <SwitchRow
    title="Audit log"
    description="Logs every routing decision and call, without argument values."
    checked={audit}
    onchange={(on) => switchPlugin({ name: "audit" }, on)}
  >
    {#if audit}<Button onclick={() => api.open("logFolder")}>Show log</Button>{/if}
  </SwitchRow>
  <SwitchRow
    title="Rate limit"
    description="Stops a model that calls one tool over and over, and tells it when to retry."
    checked={rateLimit !== undefined}
    onchange={(on) => switchPlugin({ name: "rate-limit", ...DEFAULT_LIMITS }, on)}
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
      <Button onclick={() => (editing = ownLimits.map(([tool, limit]) => [tool, String(limit)]))}>
        Edit…
      </Button>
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
