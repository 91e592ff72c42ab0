<!-- @component The changes that wait, of one server or of all. -->
<script lang="ts">
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import { navigation } from "../app/navigation.svelte";
  import Button from "../components/Button.svelte";
  import EmptyState from "../components/EmptyState.svelte";
  import Group from "../components/Group.svelte";
  import Page from "../components/Page.svelte";
  import WaitingGroup from "./WaitingGroup.svelte";
  import { waiting } from "./waiting.svelte";

  const { server }: { server?: string } = $props();
  const servers = $derived(new Set(waiting.of(server).map((change) => change.server)));

  const back = () => navigation.go(server ? `servers/${server}` : "servers");
</script>

<Page
  title="Changes to tools"
  description={waiting.isHeld
    ? "They are held back from the model until you accept them."
    : "The model already reads them. Settings can hold changes back instead."}
>
  {#snippet leading()}
    <Button variant="quiet" icon={ChevronLeft} aria-label="Back" onclick={back} />
  {/snippet}

  {#each servers as name (name)}
    <WaitingGroup server={name} />
  {:else}
    {#if waiting.isLoaded}
      <Group>
        <EmptyState
          icon={CircleCheck}
          title="Nothing waits"
          description="When a server rewords a tool or adds one, it shows here."
        >
          <Button onclick={back}>Done</Button>
        </EmptyState>
      </Group>
    {/if}
  {/each}
</Page>
