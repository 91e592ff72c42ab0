<!-- @component The projects that the user has allowed, with their servers, or has denied. -->
<script lang="ts">
  import { navigation } from "../app/navigation.svelte";
  import { app } from "../app/state.svelte";
  import Button from "../components/Button.svelte";
  import Group from "../components/Group.svelte";
  import Row from "../components/Row.svelte";
  import ServerRow from "../servers/ServerRow.svelte";
  import { PROJECT_FILE, projectName, serversOf } from "./projects";

  const { search }: { search: string } = $props();
  const matches = (name: string) => name.toLowerCase().includes(search.toLowerCase());
</script>

{#each app.snapshot.projects as project (project.review.folder)}
  {const { folder, state } = $derived(project.review)}
  {const servers = $derived(serversOf(project).filter(({ written }) => matches(written.name)))}
  {#if (state === "allowed" || state === "denied") && (!search || servers.length > 0)}
    <Group title="Project {projectName(folder)}" description={app.shortPath(folder)}>
      {#snippet actions()}
        <Button onclick={() => navigation.go(`projects/${folder}`)}>Review</Button>
      {/snippet}
      {#each servers as server (server.name)}
        <ServerRow {server} />
      {:else}
        {#if state === "denied"}
          <Row title="Denied" description="Nothing in its {PROJECT_FILE} starts or applies." />
        {:else}
          <Row title="Allowed" description="Its rules apply. It starts no server." />
        {/if}
      {/each}
    </Group>
  {/if}
{/each}
