<!-- @component All that is known of one decision, and what the host called after it. -->
<script lang="ts">
  import Badge from "../components/Badge.svelte";
  import Button from "../components/Button.svelte";
  import Dialog from "../components/Dialog.svelte";
  import Group from "../components/Group.svelte";
  import Notice from "../components/Notice.svelte";
  import Row from "../components/Row.svelte";
  import type { CallsAfter, RecentDecision, StoppedCalls } from "../generated";
  import AlwaysInclude from "./AlwaysInclude.svelte";
  import { endingsOf } from "./endings";
  import { feed } from "./feed.svelte";
  import { count, counted, dayAndClock, duration } from "./format";
  import { DOORS, FALLBACKS, kindOf, missingQuery } from "./labels";

  interface Props {
    decision: RecentDecision;
    stopped: StoppedCalls[];
    onclose: () => void;
  }
  const { decision, stopped, onclose }: Props = $props();
  const { event, calls } = $derived(decision);
  const usage = $derived(event.llmRouterUsage);

  const facts = $derived({
    When: dayAndClock.format(new Date(event.time)),
    From: joined(event.host, DOORS[event.door]),
    Decision: joined(
      kindOf(event),
      event.pickSource === "llm" && "picked by the router model",
      event.pickSource === "keyword" && "built-in choice",
      event.encoderRan && "the encoder ran",
      event.routingRan && event.capped && "cut to the cap",
    ),
    Intents: event.intents.join(", "),
    Servers: event.servers.join(", "),
    Shown: joined(
      `${count(event.toolsShown)} of ${counted(event.toolsAvailable, "tool")}`,
      `about ${count(event.tokensShown)} of ${counted(event.tokensAvailable, "token")}`,
    ),
    Saved: feed.activity?.searchingHosts.includes(event.host)
      ? "Nothing, since this host searches tools itself"
      : "",
    Took: duration(event.totalLatencyMs),
    "Router model": joined(
      event.llmRouterLatencyMs !== null && duration(event.llmRouterLatencyMs),
      usage && `${count(usage.inputTokens)} tokens in, ${count(usage.outputTokens)} out`,
    ),
  });

  function joined(...parts: (string | false | undefined)[]): string {
    return parts.filter(Boolean).join(" · ");
  }

  function describe(call: CallsAfter): string {
    const { errors, refused, cancelled } = endingsOf(
      call,
      stopped,
      (row) => row.decision === decision.id && row.server === call.server && row.tool === call.tool,
    );
    return joined(
      call.server,
      counted(call.count, "call"),
      errors > 0 && counted(errors, "error"),
      refused > 0 && `${count(refused)} refused`,
      cancelled > 0 && `${count(cancelled)} cancelled`,
      call.rank !== null && `rank ${call.rank}`,
    );
  }
</script>

<Dialog title="Decision" wide {onclose} onsubmit={onclose}>
  <p class={["query selectable", { muted: !event.query }]}>{event.query || missingQuery(event)}</p>
  {#if event.fallbackReason !== "none"}
    <Notice tone="warning" title={FALLBACKS[event.fallbackReason]}>
      {event.fellBackToFullToolList
        ? `Because of ${event.failedServers.join(", ")}, the whole catalogue was ranked instead.`
        : "The built-in choice was used instead."}
    </Notice>
  {/if}
  <dl class="selectable">
    {#each Object.entries(facts).filter(([, value]) => value) as [name, value] (name)}
      <dt class="muted">{name}</dt>
      <dd>{value}</dd>
    {/each}
    {#if event.topTools.length > 0}
      <dt class="muted">First tools</dt>
      <dd class="tools">
        {#each event.topTools as tool, index (index)}<code>{tool}</code>{/each}
      </dd>
    {/if}
  </dl>
  {#if calls.length > 0}
    <Group title="Called afterwards">
      {#each calls as call, index (index)}
        <Row title={call.tool} description={describe(call)}>
          {#if call.missed}
            <Badge tone="danger">Miss</Badge>
            <AlwaysInclude server={call.server} tool={call.tool} />
          {:else}
            <Badge tone="good">Offered</Badge>
          {/if}
        </Row>
      {/each}
    </Group>
  {/if}
  {#if feed.refused}<Notice tone="danger">{feed.refused.message}</Notice>{/if}
  {#snippet actions()}
    <Button type="submit" variant="primary" data-autofocus>Done</Button>
  {/snippet}
</Dialog>

<style>
  .query {
    max-height: 140px;
    padding: var(--space-2) var(--space-3);
    overflow-y: auto;
    border-radius: var(--radius-sm);
    background: var(--fill);
    white-space: pre-wrap;
  }
  dl {
    display: grid;
    grid-template-columns: max-content 1fr;
    gap: 6px var(--space-4);
  }
  .tools {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-1);
  }
  code {
    padding: 1px 6px;
    border-radius: 4px;
    background: var(--fill);
  }
</style>
