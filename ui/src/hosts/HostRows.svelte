<!-- @component One installed host: its connection, its own servers, its tools and its prompt hook. -->
<script lang="ts">
  import { api } from "../app/api";
  import { navigation } from "../app/navigation.svelte";
  import { app } from "../app/state.svelte";
  import { count, list, sentence } from "../app/words";
  import Badge from "../components/Badge.svelte";
  import Button from "../components/Button.svelte";
  import Monogram from "../components/Monogram.svelte";
  import Row from "../components/Row.svelte";
  import Segmented from "../components/Segmented.svelte";
  import SwitchRow from "../components/SwitchRow.svelte";
  import type { HostDetails, ListingMode } from "../generated";
  import { connect, needsRepair } from "./attached";

  const { host, ondisconnect }: { host: HostDetails; ondisconnect: () => void } = $props();
  const { id, name, connection, error } = $derived(host);
  const description = $derived(
    {
      none: "Not connected",
      connected: host.hookFault ? `Its prompt hook ${host.hookFault}.` : app.shortPath(host.file),
      moved: "Its entry points to a copy of the router that has moved.",
      otherConfig: "Its entry uses another router.json.",
    }[connection],
  );
  const modes: { value: ListingMode; label: string }[] = [
    { value: "auto", label: "Automatic" },
    { value: "routed", label: "Best fit" },
    { value: "all", label: "All" },
  ];
</script>

<Row title={name} description={error ? sentence(error) : description}>
  {#snippet leading()}<Monogram {name} dim={connection !== "connected"} />{/snippet}
  {#if error}
    <Button onclick={() => app.refreshHosts()}>Check again</Button>
  {:else if connection === "none"}
    <Button variant="primary" onclick={() => connect(host)}>Connect {name}</Button>
  {:else}
    {#if connection === "connected" && !needsRepair(host)}
      <Badge tone="good">Connected</Badge>
    {:else}
      <Button variant="primary" onclick={() => connect(host)}>
        {needsRepair(host) ? "Repair" : "Use this one"}
      </Button>
    {/if}
    <Button onclick={ondisconnect}>Disconnect…</Button>
  {/if}
</Row>

{#if connection === "none" && host.imported.length > 0 && !error}
  <Row
    title="{count(host.imported.length, 'imported server')} that it no longer reaches"
    description="{list(host.imported)} moved from its file to the router."
  >
    <Button onclick={ondisconnect}>Put back…</Button>
  </Row>
{/if}

{#if host.servers > 0}
  <Row
    title="{count(host.servers, 'server')} of its own"
    description="Behind the router a server runs once, with its tokens in the keyring."
  >
    <Button onclick={() => navigation.go(`import/${id}`)}>Import…</Button>
  </Row>
{/if}

{#if host.listing && connection === "connected"}
  <Row title="Tools it gets" description={host.listingEffect ?? undefined}>
    <Segmented
      label="Tools that {name} gets"
      options={modes}
      value={host.listing}
      onchange={(mode) => app.afterHostChange(api.setListing(id, mode))}
    />
  </Row>
{/if}

{#if host.hook !== null && connection === "connected"}
  <SwitchRow
    title="Prompt hook"
    description="Hands each prompt to the router, which names the tools that fit. No prompt is stored. {host.hookApproval ??
      ''}"
    checked={host.hook}
    onchange={(on) => app.afterHostChange(api.setHook(id, on))}
  />
{/if}
