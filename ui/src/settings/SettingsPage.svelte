<!-- @component The app's own settings, the plugins, and the history. -->
<script lang="ts">
  import TaskDialog from "../app/TaskDialog.svelte";
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import { toasts } from "../app/toasts.svelte";
  import Button from "../components/Button.svelte";
  import Group from "../components/Group.svelte";
  import NumberRow from "../components/NumberRow.svelte";
  import Page from "../components/Page.svelte";
  import Row from "../components/Row.svelte";
  import SwitchRow from "../components/SwitchRow.svelte";
  import Profiles from "../profiles/Profiles.svelte";
  import Guards from "./Guards.svelte";
  import Plugins from "./Plugins.svelte";

  const { telemetry, debug } = $derived(app.config);
  let clearing = $state(false);
  let hasTray = $state(true);
  void api.hasTray().then((found) => (hasTray = found));

  async function clear() {
    await api.clearHistory();
    toasts.show("The history is empty.");
  }
</script>

<Page title="Settings" description="MCP Router {app.status.version}">
  <Group>
    <SwitchRow
      title="Start at login"
      description="It starts in the tray, without a window."
      checked={app.snapshot.startAtLogin}
      onchange={(on) => app.after(api.setStartAtLogin(on))}
    />
    <SwitchRow
      title="Desktop notices"
      description="One notice when a server keeps failing or needs you to sign in."
      checked={app.config.notifications ?? true}
      onchange={(on) => app.set("notifications", on ? null : false)}
    />
    <SwitchRow
      title="Write a debug log"
      description="It holds no secrets, arguments or results."
      checked={debug}
      onchange={(on) => app.set("debug", on)}
    >
      <Button onclick={() => api.open("logFolder")}>Show logs</Button>
    </SwitchRow>
    <Row
      title="Quit MCP Router"
      description={hasTray
        ? "Closing the window leaves it running in the tray."
        : "Closing the window leaves it running. With no tray on this desktop, launch it again to return."}
    >
      <Button onclick={api.quit}>Quit</Button>
    </Row>
  </Group>

  <Guards />

  <Profiles />

  <Plugins />

  <Group title="History" description="What Activity shows. It never leaves this computer.">
    <SwitchRow
      title="Record routing and calls"
      description="Arguments, results and a hook’s prompts are never in the history."
      checked={telemetry.enabled}
      onchange={(on) => app.set("telemetry.enabled", on)}
    />
    {#if telemetry.enabled}
      <SwitchRow
        title="Record the text of queries"
        description="What the model asked find_tools for."
        checked={telemetry.storeQueries}
        onchange={(on) => app.set("telemetry.storeQueries", on)}
      />
      <NumberRow
        title="Days to keep"
        value={telemetry.retentionDays}
        min={1}
        onchange={(days) => app.set("telemetry.retentionDays", days)}
      />
      <NumberRow
        title="Most megabytes to keep"
        value={telemetry.maxMegabytes}
        min={1}
        onchange={(size) => app.set("telemetry.maxMegabytes", size)}
      />
    {/if}
    <Row title="Clear the history">
      <Button variant="danger" onclick={() => (clearing = true)}>Clear…</Button>
    </Row>
  </Group>
</Page>

{#if clearing}
  <TaskDialog
    title="Clear the history?"
    action="Clear"
    danger
    task={clear}
    onclose={() => (clearing = false)}
  >
    <p>Every recorded decision and call is deleted, and cannot be brought back.</p>
  </TaskDialog>
{/if}
