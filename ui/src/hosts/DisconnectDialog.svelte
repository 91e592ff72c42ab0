<!-- @component Disconnects a host, and offers to put its imported servers back. -->
<script lang="ts">
  import TaskDialog from "../app/TaskDialog.svelte";
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import { list } from "../app/words";
  import Tick from "../components/Tick.svelte";
  import type { HostState } from "../generated";

  const { host, onclose }: { host: HostState; onclose: () => void } = $props();
  let putBack = $state(false);
</script>

<TaskDialog
  title="Disconnect {host.name}?"
  action="Disconnect"
  danger
  task={() => app.afterHostChange(api.disconnectHost(host.id, putBack))}
  {onclose}
>
  <p>The router’s entry leaves {app.shortPath(host.file)}. Your servers stay in the router.</p>
  {#if host.imported.length > 0}
    <Tick
      label="Put its imported servers back"
      description="{list(
        host.imported,
      )} will be in that file again, with any tokens in plain text. The profiles and approvals that the import wrote are removed."
      checked={putBack}
      onchange={(on) => (putBack = on)}
    />
  {/if}
</TaskDialog>
