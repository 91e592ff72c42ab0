<!-- @component What a project's file runs, reaches, gets and rules. None of it is cut short. -->
<script lang="ts">
  import { app } from "../app/state.svelte";
  import Badge from "../components/Badge.svelte";
  import Button from "../components/Button.svelte";
  import Group from "../components/Group.svelte";
  import Notice from "../components/Notice.svelte";
  import Row from "../components/Row.svelte";
  import type { ProjectReview } from "../generated";
  import { dialogs } from "../servers/dialogs.svelte";
  import { describeProblem } from "./projects";

  const TONES: Partial<Record<string, string>> = { "+": "good", "-": "danger" };

  const { review }: { review: ProjectReview } = $props();
  const { problems, difference, servers, secrets, variables, rules } = $derived(review);
  const isEmpty = $derived(servers.length + rules.length + problems.length === 0);
  /** A password manager's command cannot say which secrets it has, nor store one. */
  const isFromCommand = $derived(Boolean(app.config.secretStore?.command));
  const isStored = (name: string) =>
    app.snapshot.secrets.some((secret) => secret.name === name && secret.stored);
</script>

{#each ["error", "warning"] as severity (severity)}
  {const found = $derived(problems.filter((problem) => problem.severity === severity))}
  {#if found.length > 0}
    <Notice tone={severity === "error" ? "danger" : "warning"}>
      {#each found as problem, index (index)}<p>{describeProblem(problem)}</p>{/each}
    </Notice>
  {/if}
{/each}

{#if difference.length > 0}
  <Group title="What has changed" description="Against the file that you allowed." padded>
    <div class="mono selectable">
      {#each difference as line, index (index)}
        <p class="line" data-tone={TONES[line.charAt(0)]}>{line}</p>
      {/each}
    </div>
  </Group>
{/if}

{#each servers as server (server.fullName)}
  <Group
    title={server.name}
    description="{server.isHosted
      ? 'Connects to this address'
      : 'Runs this command in the project'}. Its tools are called {server.prefix}__…"
    padded
  >
    <pre>{server.target}</pre>
    {#each server.details as line, index (index)}<code class="line">{line}</code>{/each}
  </Group>
{/each}

{#if secrets.length > 0}
  <Group title="Secrets" description="Its servers get these secrets of yours.">
    {#each secrets as name (name)}
      <Row title={name}>
        {#if isFromCommand}
          <Badge>From your password manager</Badge>
        {:else if isStored(name)}
          <Badge tone="good">Stored</Badge>
        {:else}
          <Badge tone="danger">Missing</Badge>
          <Button onclick={() => (dialogs.open = { kind: "secret", name })}>Set the secret</Button>
        {/if}
      </Row>
    {/each}
  </Group>
{/if}

{#if variables.length > 0}
  <Group title="Variables" description="Its servers get these from your environment." padded>
    <code class="line">{variables.join(", ")}</code>
  </Group>
{/if}

{#if rules.length > 0}
  <Group title="Rules" description="They add to your own, in this folder alone." padded>
    {#each rules as line (line)}<code class="line">{line}</code>{/each}
  </Group>
{/if}

{#if isEmpty}<p class="muted">It has no servers and no rules.</p>{/if}

<style>
  .line {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .line[data-tone] {
    background: var(--tone-soft);
    color: var(--tone);
  }
</style>
