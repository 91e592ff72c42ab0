<!-- @component Each project's file that waits, has changed or has an error. -->
<script lang="ts">
  import { navigation } from "../app/navigation.svelte";
  import { app } from "../app/state.svelte";
  import Button from "../components/Button.svelte";
  import Notice from "../components/Notice.svelte";
  import { news } from "./projects";
</script>

{#each app.snapshot.projects as { review } (review.folder)}
  {const found = $derived(news(review))}
  {#if found}
    <Notice tone={found.tone} title={found.title}>
      {found.text}
      {#snippet actions()}
        <Button onclick={() => navigation.go(`projects/${review.folder}`)}>Review</Button>
      {/snippet}
    </Notice>
  {/if}
{/each}
