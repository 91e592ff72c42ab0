<!-- @component Whether routing learns from missed searches, and what it has learned. -->
<script lang="ts">
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import { count } from "../app/words";
  import Button from "../components/Button.svelte";
  import Group from "../components/Group.svelte";
  import Row from "../components/Row.svelte";
  import SwitchRow from "../components/SwitchRow.svelte";
  import type { Learned } from "../generated";

  const SHOWN_AT_FIRST = 5;
  const LONGEST_TITLE = 160;

  let lessons = $state.raw<Learned[]>([]);
  let showsAll = $state(false);
  const shown = $derived(showsAll ? lessons : lessons.slice(0, SHOWN_AT_FIRST));
  const { enabled, storeQueries } = $derived(app.config.telemetry);
  const lasting = $derived(
    enabled && storeQueries
      ? "A lesson fades in a month unless it is used."
      : "Queries are not stored, so new lessons last until the app quits.",
  );

  app.onChange(async () => {
    lessons = await api.lessons();
  });

  async function forget(lesson: Learned | null) {
    await app.inTurn(() => app.after(api.forgetLesson(lesson)));
    lessons = await api.lessons();
  }

  function title({ query }: Learned): string {
    return `“${query.length > LONGEST_TITLE ? `${query.slice(0, LONGEST_TITLE)}…` : query}”`;
  }
</script>

<Group title="Learning">
  {#snippet actions()}
    {#if lessons.length > 0}
      <Button variant="quiet" onclick={() => forget(null)}>Forget all</Button>
    {/if}
  {/snippet}
  <SwitchRow
    title="Learn from missed searches"
    description="When a search misses and the model then calls the right tool, similar requests get that tool. {lasting}"
    checked={app.config.learning ?? true}
    onchange={(on) => app.set("learning", on ? null : false)}
  />
  {#each shown as lesson (`${lesson.tool} ${lesson.query}`)}
    <Row title={title(lesson)} description={lesson.tool}>
      <Button onclick={() => forget(lesson)}>Forget</Button>
    </Row>
  {/each}
  {#if shown.length < lessons.length}
    <Row title={count(lessons.length - shown.length, "more lesson")}>
      <Button onclick={() => (showsAll = true)}>Show all</Button>
    </Row>
  {/if}
</Group>
