<!-- @component The first run, and any later import: choose, see what will change, and do it. -->
<script lang="ts">
  import { untrack } from "svelte";
  import Logo from "../app/Logo.svelte";
  import { navigation } from "../app/navigation.svelte";
  import { app } from "../app/state.svelte";
  import { count, list } from "../app/words";
  import Button from "../components/Button.svelte";
  import Notice from "../components/Notice.svelte";
  import Page from "../components/Page.svelte";
  import { dialogs } from "../servers/dialogs.svelte";
  import ImportChoices from "./ImportChoices.svelte";
  import ImportPreview from "./ImportPreview.svelte";
  import ImportProgress from "./ImportProgress.svelte";
  import { Setup } from "./setup.svelte";

  /** `only` is the one host to tick, if not all. */
  const { only }: { only?: string } = $props();
  const welcome = navigation.page === "welcome";
  const found = app.hosts.filter((host) => host.installed);

  const setup = new Setup();
  const usable = found.filter((host) => !host.error).map((host) => host.id);
  const hosts = untrack(() => (only ? [only] : usable));
  // An offer to move new servers does not take along those that the user has left.
  const skip = navigation.page === "move" ? found.flatMap((host) => host.leftServers) : [];
  void setup.choose({ hosts, skip });

  const names = $derived(list(setup.hosts.map((host) => host.name)));
  const [title, description] = $derived.by(() => {
    if (setup.report) return ["Ready to use", `Reload ${names} to start using the router.`];
    if (setup.started) return ["Setting up", "A server moves only once it has answered."];
    return welcome
      ? ["Welcome to MCP Router", "Run your servers once, and show the model only what it needs."]
      : ["Import servers", "Nothing changes until you say so."];
  });

  function leave() {
    navigation.go(welcome || setup.report ? "servers" : "hosts");
  }

  function addServer() {
    navigation.go("servers");
    dialogs.open = { kind: "paste" };
  }
</script>

<Page {title} {description} wide={welcome && !setup.started && found.length > 0}>
  {#snippet leading()}{#if welcome}<Logo size={52} />{/if}{/snippet}

  {#if setup.failure}<Notice tone="danger">{setup.failure}</Notice>{/if}
  {#if setup.started}
    <ImportProgress {setup} />
  {:else}
    <div class="columns">
      <div class="choices"><ImportChoices {setup} {found} /></div>
      {#if setup.plan && setup.hosts.length > 0}
        <div class="stack preview"><ImportPreview {setup} plan={setup.plan} /></div>
      {/if}
    </div>
  {/if}

  {#snippet footer()}
    {#if setup.report && app.config.backends.length === 0}
      <Button onclick={leave}>Later</Button>
      <Button variant="primary" onclick={addServer}>Add your first server</Button>
    {:else if setup.started}
      <Button variant="primary" disabled={!setup.report} onclick={leave}>Done</Button>
    {:else}
      <Button onclick={leave}>{welcome ? "Not now" : "Cancel"}</Button>
      {#if setup.hosts.length === 0}
        <Button variant="primary" onclick={addServer}>Add a server</Button>
      {:else}
        <Button variant="primary" disabled={!setup.plan} onclick={() => setup.run()}>
          {setup.moving.length > 0
            ? `Import ${count(setup.moving.length, "server")}`
            : `Connect ${setup.hosts.length > 2 ? count(setup.hosts.length, "host") : names}`}
        </Button>
      {/if}
    {/if}
  {/snippet}
</Page>

<style>
  .columns {
    display: flex;
    flex-wrap: wrap;
    align-items: flex-start;
    gap: 20px;
  }
  .choices {
    display: flex;
    flex: 3 1 480px;
    flex-direction: column;
    gap: 20px;
    min-width: 0;
  }
  .preview {
    flex: 2 1 320px;
    min-width: 0;
  }
</style>
