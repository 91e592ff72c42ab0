<!-- @component Disconnects a host, and offers to put its imported servers back, also later. -->
<script lang="ts">
  import { untrack } from "svelte";
  import TaskDialog from "../app/TaskDialog.svelte";
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import { list } from "../app/words";
  import Notice from "../components/Notice.svelte";
  import Tick from "../components/Tick.svelte";
  import type { HostDetails } from "../generated";

  const { host, onclose }: { host: HostDetails; onclose: () => void } = $props();
  const connected = untrack(() => host.connection !== "none");
  let putBack = $state(!connected);
  const file = $derived(app.shortPath(host.file));
  const effect = (where: string) =>
    `${list(host.imported)} will be in ${where} again, with any tokens in plain text. The profiles and approvals that the import wrote are removed, and your rules and changes to tools here do not hold there.`;
</script>

<TaskDialog
  title={connected ? `Disconnect ${host.name}?` : `Put ${host.name}’s servers back?`}
  action={connected ? "Disconnect" : "Put back"}
  danger={connected}
  task={() => app.afterHostChange(api.disconnectHost(host.id, putBack))}
  {onclose}
>
  {#if connected}
    <p>The router’s entry leaves {file}. Your servers stay in the router.</p>
    {#if host.imported.length > 0}
      <Tick
        label="Put its imported servers back"
        description={effect("that file")}
        checked={putBack}
        onchange={(on) => (putBack = on)}
      />
    {/if}
  {:else}
    <p>{effect(file)}</p>
  {/if}
  {#if host.lostImports.length > 0}
    <Notice tone="warning" title="{list(host.lostImports)} cannot be put back">
      router.json no longer has {host.lostImports.length > 1 ? "them" : "it"} in a form that the router
      recognises.
    </Notice>
  {/if}
</TaskDialog>
