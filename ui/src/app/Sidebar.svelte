<!-- @component The list of pages. Ctrl or ⌘ with a digit goes to one, and the arrow keys step. -->
<script lang="ts">
  import AppWindow from "@lucide/svelte/icons/app-window";
  import ArrowLeftRight from "@lucide/svelte/icons/arrow-left-right";
  import ArrowUpRight from "@lucide/svelte/icons/arrow-up-right";
  import Braces from "@lucide/svelte/icons/braces";
  import ChartLine from "@lucide/svelte/icons/chart-line";
  import FlaskConical from "@lucide/svelte/icons/flask-conical";
  import KeyRound from "@lucide/svelte/icons/key-round";
  import Server from "@lucide/svelte/icons/server";
  import Settings from "@lucide/svelte/icons/settings";
  import Split from "@lucide/svelte/icons/split";
  import Badge from "../components/Badge.svelte";
  import { draft } from "../editor/draft.svelte";
  import { needsRepair } from "../hosts/attached";
  import { projectTroubles } from "../projects/projects";
  import { servers } from "../servers/servers";
  import Logo from "./Logo.svelte";
  import { api } from "./api";
  import { navigation } from "./navigation.svelte";
  import { app } from "./state.svelte";
  import { count } from "./words";

  const pages = [
    { id: "servers", label: "Servers", icon: Server },
    { id: "hosts", label: "Hosts", icon: AppWindow },
    { id: "routing", label: "Routing", icon: Split },
    { id: "playground", label: "Playground", icon: FlaskConical },
    { id: "secrets", label: "Secrets", icon: KeyRound },
    { id: "settings", label: "Settings", icon: Settings },
    { id: "file", label: "router.json", icon: Braces },
    { id: "calls", label: "Recent calls", icon: ArrowLeftRight },
  ];
  const parents: Partial<Record<string, string>> = {
    import: "hosts",
    move: "hosts",
    projects: "servers",
    changes: "servers",
  };
  const current = $derived(parents[navigation.page] ?? navigation.page);
  const troubles: Partial<Record<string, number>> = $derived({
    servers: servers().filter((server) => server.needsAttention).length + projectTroubles(),
    hosts: app.hosts.filter(needsRepair).length,
    secrets: app.snapshot.plainTokens.length,
    file: draft.unsaved ? 0 : app.status.problems.length || Number(app.status.configError !== null),
  });
  const tools = $derived(
    servers().reduce((sum, server) => sum + (server.enabled ? (server.toolCount ?? 0) : 0), 0),
  );
  const isBroken = (page: string) =>
    page === "servers" || (page === "file" && app.status.configError);
  const buttons: HTMLElement[] = $state([]);

  function shortcut(event: KeyboardEvent) {
    if (document.querySelector("dialog")) return;
    const focused = buttons.findIndex((button) => button === event.target);
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    let index = -1;
    if (event.ctrlKey || event.metaKey) index = Number(event.key) - 1;
    else if (focused >= 0 && step) index = focused + step;
    buttons[index]?.click();
    buttons[index]?.focus();
  }
</script>

<svelte:window onkeydown={shortcut} />

<nav aria-label="Pages">
  <div class="inline brand">
    <Logo size={34} />
    <div class="grow">
      <strong>MCP Router</strong>
      <p class="muted small truncate">
        {app.config.smartRouting ? count(tools, "tool") : "Routing is off"}
      </p>
    </div>
  </div>
  {#each pages as page, index (page.id)}
    <button
      class={{ foot: page.id === "calls" }}
      aria-current={page.id === current ? "page" : undefined}
      tabindex={page.id === current ? 0 : -1}
      bind:this={buttons[index]}
      onclick={() => navigation.go(page.id)}
    >
      <page.icon size={16} strokeWidth={1.75} />
      <span class="grow truncate">{page.label}</span>
      {#if troubles[page.id]}
        <Badge tone={isBroken(page.id) ? "danger" : "warning"}>{troubles[page.id]}</Badge>
      {:else if page.id === "servers" && app.snapshot.waitingChanges > 0}
        <Badge tone="warning">{app.snapshot.waitingChanges}</Badge>
      {:else if page.id === "file" && draft.unsaved}
        <Badge tone="accent">Edited</Badge>
      {/if}
    </button>
  {/each}
  <button onclick={api.showCharts}>
    <ChartLine size={16} strokeWidth={1.75} />
    <span class="grow">Activity</span>
    <ArrowUpRight size={14} />
  </button>
</nav>

<style>
  nav {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 2px;
    width: 208px;
    padding: var(--space-4) 10px 10px;
    border-right: 1px solid var(--border);
    background: var(--sidebar);
  }
  .brand {
    margin: 0 0 var(--space-4) var(--space-1);
    line-height: 1.3;
  }
  button {
    display: flex;
    align-items: center;
    gap: 10px;
    height: 32px;
    padding: 0 10px;
    border-radius: 7px;
    outline-offset: -1px;
  }
  button :global(svg) {
    color: var(--text-muted);
  }
  button:hover {
    background: var(--fill);
  }
  button[aria-current] {
    background: var(--fill-strong);
    font-weight: 550;
  }
  button[aria-current] :global(svg) {
    color: var(--accent-text);
  }
  .foot {
    margin-top: auto;
  }
</style>
