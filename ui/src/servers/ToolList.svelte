<!-- @component A server's tools. Rows are added as the user scrolls, so thousands stay smooth. -->
<script lang="ts">
  import Wrench from "@lucide/svelte/icons/wrench";
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import { count, sentence } from "../app/words";
  import Badge from "../components/Badge.svelte";
  import Button from "../components/Button.svelte";
  import EmptyState from "../components/EmptyState.svelte";
  import Group from "../components/Group.svelte";
  import LinkRow from "../components/LinkRow.svelte";
  import Notice from "../components/Notice.svelte";
  import Switch from "../components/Switch.svelte";
  import Tick from "../components/Tick.svelte";
  import type { ProfileEffect, ToolInfo, ToolMark } from "../generated";
  import { waiting } from "../waiting/waiting.svelte";
  import ToolDialog from "./ToolDialog.svelte";
  import { toolNotes } from "./profiles";
  import { type Server, switchServer } from "./servers";

  const BATCH = 50;

  interface Props {
    server: Server;
    effects: ProfileEffect[];
    search: string;
    onlog: () => void;
  }
  const { server, effects, search, onlog }: Props = $props();
  let tools = $state.raw<ToolInfo[]>();
  let limit = $state(BATCH);
  let openName = $state<string>();

  const changes = $derived(new Map(Object.entries(server.entry?.tools ?? {})));
  const unaccepted = $derived(new Set(waiting.of(server.name).map(({ tool }) => tool)));
  const words = $derived(search.toLowerCase().split(/\s+/));
  const matching = $derived(
    (tools ?? []).filter(({ tool, description }) => {
      const text = `${tool} ${changes.get(tool)?.name ?? ""} ${description}`.toLowerCase();
      return words.every((word) => text.includes(word));
    }),
  );
  const confirmWrites = $derived(server.entry?.confirmWrites ?? false);
  const askedByServer = (tool: ToolInfo) => confirmWrites && !tool.readOnly;
  const open = $derived(tools?.find((tool) => tool.tool === openName));

  async function load() {
    tools = await api.tools(server.name);
  }
  app.onChange(load);

  async function mark({ tool }: ToolInfo, mark: ToolMark, on: boolean) {
    await app.edit({ kind: "markTools", backend: server.name, tools: [tool], mark, on });
    await load();
  }

  function setConfirmWrites(on: boolean) {
    const { name } = server;
    return app.edit({ kind: "setBackendKey", name, key: "confirmWrites", value: on || null });
  }

  function showMoreWhenSeen(end: HTMLElement) {
    const observer = new IntersectionObserver((seen) => {
      if (seen.some((entry) => entry.isIntersecting)) limit += BATCH;
    });
    observer.observe(end);
    return () => observer.disconnect();
  }
</script>

{#if server.warnings.length > 0}
  <Notice tone="warning" title="Some of its tools were left out">
    {#each server.warnings.slice(0, 5) as warning, index (index)}<p>{sentence(warning)}</p>{/each}
  </Notice>
{/if}

{#if server.entry && (confirmWrites || server.toolCount !== 0)}
  <div class="ask">
    <Tick
      label="Ask me before any tool that is not read-only"
      description={confirmWrites ? "That includes the tools that it gains later." : undefined}
      checked={confirmWrites}
      onchange={setConfirmWrites}
    />
  </div>
{/if}

{#if tools}
  <Group>
    {#each matching.slice(0, limit) as tool (tool.tool)}
      {const change = $derived(changes.get(tool.tool))}
      <LinkRow label={tool.tool} onclick={() => (openName = tool.tool)}>
        <span class="grow lines">
          <span class="inline">
            <span class={["name truncate", { muted: !tool.enabled }]}>{tool.tool}</span>
            {#if change?.name}<span class="muted truncate">as {change.name}</span>{/if}
            {#if change}<Badge>Edited by you</Badge>{/if}
            {#if unaccepted.has(tool.tool)}
              <Badge tone="warning">{waiting.isHeld ? "Held back" : "Waits for you"}</Badge>
            {/if}
            {#if tool.readOnly}<Badge>Read-only</Badge>{/if}
            {#if tool.alwaysInclude}<Badge tone="accent">Always included</Badge>{/if}
            {#if tool.confirm || askedByServer(tool)}<Badge tone="warning">Asks first</Badge>{/if}
            {#if toolNotes(effects, tool.tool).length > 0}<Badge>Limited by a profile</Badge>{/if}
          </span>
          <span class="muted small truncate">{tool.description.slice(0, 200)}</span>
        </span>
        {#snippet controls()}
          <Switch
            label="Use {tool.tool}"
            checked={tool.enabled}
            onchange={(on) => mark(tool, "disabled", !on)}
          />
        {/snippet}
      </LinkRow>
    {:else}
      {#if tools.length > 0}
        <EmptyState icon={Wrench} title="No match" description="Try fewer or other words." />
      {:else if server.entry && !server.enabled}
        <EmptyState icon={Wrench} title="It is off" description="Switch it on to see its tools.">
          <Button onclick={() => switchServer(server.name, true)}>Switch on</Button>
        </EmptyState>
      {:else}
        <EmptyState
          icon={Wrench}
          title={server.toolCount === 0 ? "It has no tools" : "No tools yet"}
          description={server.toolCount === 0
            ? "It may still offer prompts or resources to your hosts."
            : "They show here once the server has answered."}
        >
          <Button onclick={onlog}>Read its log</Button>
        </EmptyState>
      {/if}
    {/each}
  </Group>
{/if}

{#if matching.length > limit}
  <p class="muted small" {@attach showMoreWhenSeen}>
    {count(matching.length - limit, "more tool")}
  </p>
{/if}

{#if open}
  <ToolDialog
    tool={open}
    change={changes.get(open.tool)}
    askedByServer={askedByServer(open)}
    notes={toolNotes(effects, open.tool)}
    onmark={(kind, on) => mark(open, kind, on)}
    onclose={() => (openName = undefined)}
  />
{/if}

<style>
  .ask {
    margin: var(--space-1) 2px 0;
  }
  .lines {
    display: grid;
  }
  .name {
    font-weight: 550;
  }
</style>
