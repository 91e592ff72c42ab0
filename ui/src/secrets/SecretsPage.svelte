<!-- @component The names in the secret store, who uses each, and tokens that are not there yet. -->
<script lang="ts">
  import KeyRound from "@lucide/svelte/icons/key-round";
  import Plus from "@lucide/svelte/icons/plus";
  import Trash2 from "@lucide/svelte/icons/trash-2";
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import { list } from "../app/words";
  import Badge from "../components/Badge.svelte";
  import Button from "../components/Button.svelte";
  import EmptyState from "../components/EmptyState.svelte";
  import Group from "../components/Group.svelte";
  import Page from "../components/Page.svelte";
  import Row from "../components/Row.svelte";
  import { dialogs } from "../servers/dialogs.svelte";
  import PlainTokenNotice from "./PlainTokenNotice.svelte";
  import { secretStore } from "./store";

  const { secrets, plainTokens } = $derived(app.snapshot);
  const { summary, isReadOnly } = $derived(secretStore());
  const exposed = $derived(new Set(plainTokens.map((found) => found.backend)));

  const set = (name?: string) => (dialogs.open = { kind: "secret", name });
</script>

<Page title="Secrets" description={summary}>
  {#snippet actions()}
    {#if secrets.length > 0 && !isReadOnly}<Button icon={Plus} onclick={() => set()}>
        Add secret
      </Button>{/if}
  {/snippet}

  {#if exposed.size > 0}
    <div class="stack">
      {#each exposed as server (server)}
        <PlainTokenNotice {server} found={plainTokens.filter((it) => it.backend === server)} />
      {/each}
    </div>
  {/if}

  <Group>
    {#each secrets as secret (secret.name)}
      {const { name, usedBy, stored } = $derived(secret)}
      <Row title={name} description={usedBy.length > 0 ? `Used by ${list(usedBy)}` : "Not used"}>
        {#if isReadOnly}
          <Badge>Read-only</Badge>
        {:else if stored}
          <Button onclick={() => set(name)}>Replace</Button>
          <Button
            variant="quiet"
            icon={Trash2}
            aria-label="Remove {name}"
            onclick={() => app.after(api.removeSecret(name))}
          />
        {:else}
          <Badge tone="danger">Missing</Badge>
          <Button onclick={() => set(name)}>Set the secret</Button>
        {/if}
      </Row>
    {:else}
      <EmptyState
        icon={KeyRound}
        title="No secrets yet"
        description={isReadOnly
          ? "A server’s entry names one as ${keyring:NAME}, and it then shows here."
          : "When you add or import a server, its tokens come here by themselves. You can also add one by hand."}
      >
        {#if !isReadOnly}<Button icon={Plus} onclick={() => set()}>Add secret</Button>{/if}
      </EmptyState>
    {/each}
  </Group>
</Page>
