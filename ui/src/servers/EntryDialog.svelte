<!-- @component The form that adds or edits a server, and tests it before it is saved. -->
<script lang="ts">
  import { untrack } from "svelte";
  import TaskDialog from "../app/TaskDialog.svelte";
  import { api, isFailure } from "../app/api";
  import { navigation } from "../app/navigation.svelte";
  import { app } from "../app/state.svelte";
  import { Trial } from "../app/trial.svelte";
  import { count, explain } from "../app/words";
  import Button from "../components/Button.svelte";
  import Field from "../components/Field.svelte";
  import Notice from "../components/Notice.svelte";
  import Segmented from "../components/Segmented.svelte";
  import ValueField from "../components/ValueField.svelte";
  import type { Tone } from "../components/tone";
  import type { Draft } from "../generated";
  import TokenTicks from "../secrets/TokenTicks.svelte";
  import EntryFields from "./EntryFields.svelte";
  import { dialogs } from "./dialogs.svelte";
  import { entryOf, formOf } from "./form";
  import { type Choices, type FormToken, completed, isChosen, tokensOf } from "./tokens";

  interface Props {
    draft: Draft;
    existing?: boolean;
    /** The other servers of the same paste. */
    waiting?: Draft[];
  }
  const props: Props = $props();
  const { draft, existing = false, waiting = [] } = untrack(() => ({ ...props }));

  let name = $state(draft.name);
  let form = $state(formOf(draft.entry));
  const entry = $derived(entryOf(form, draft.entry));

  let tokens = $state.raw<FormToken[]>([]);
  const choices = $state<Choices>({ overruled: {}, typed: {} });
  const findTokens = () => tokensOf(form, entry, existing ? draft.entry : null);

  $effect(() => {
    const asked = entry;
    void findTokens().then((found) => asked === entry && (tokens = found));
  });

  async function filledIn() {
    return { name: name.trim(), ...(await completed(entry, await findTokens(), choices)) };
  }

  interface Outcome {
    tone: Tone;
    title: string;
    text: string;
  }
  const trial = new Trial<Outcome>(() => [entry, choices.typed]);
  const TESTING: Outcome = {
    tone: "neutral",
    title: "Testing",
    text: "A first download can take a minute.",
  };

  async function test(): Promise<Outcome> {
    try {
      const { name, entry } = await filledIn();
      const { tools } = await api.testEntry(name || "test", entry);
      const text = tools.slice(0, 6).join(", ") + (tools.length > 6 ? ", …" : "");
      return { tone: "good", title: `It works, and has ${count(tools.length, "tool")}`, text };
    } catch (error) {
      if (!isFailure(error))
        return { tone: "warning", title: "It was not tested", text: explain(error) };
      return error.code === "needs_sign_in"
        ? { tone: "accent", title: "It needs sign-in", text: "Save it, then choose Sign in." }
        : { tone: "danger", title: "It did not answer", text: explain(error) };
    }
  }

  async function save() {
    const filled = await filledIn();
    const onItsPage = existing && navigation.subject === draft.name;
    await app.after(api.saveEntry({ ...filled, replaces: existing ? draft : null }));
    if (onItsPage) navigation.go(`servers/${filled.name}`);
    else if (!existing) navigation.go("servers");
  }

  function next() {
    dialogs.open = waiting.length > 0 ? { kind: "add", drafts: waiting } : undefined;
  }
</script>

<TaskDialog
  title={existing ? `Edit ${draft.name}` : "Add a server"}
  action={existing ? "Save" : "Add"}
  wide
  task={save}
  ondone={next}
  onclose={dialogs.close}
>
  <div class="identity">
    <Field label="Name"><input required maxlength="100" bind:value={name} /></Field>
    <Segmented
      label="Where it runs"
      options={[
        { value: false, label: "On this computer" },
        { value: true, label: "Hosted" },
      ]}
      bind:value={form.remote}
    />
  </div>
  <EntryFields bind:form {tokens} />

  {#if tokens.length > 0}
    <section class="stack">
      {#each tokens.filter((token) => token.placeholder) as token (token.key)}
        <Field label="Your {token.label}" hint="It takes the place of the README’s stand-in.">
          <ValueField
            secret={token.likely || isChosen(token, choices)}
            required={!token.saved}
            bind:value={choices.typed[token.key]}
          />
        </Field>
      {/each}
      <TokenTicks
        {tokens}
        isChosen={(token) => isChosen(token, choices)}
        onchange={(token, on) => (choices.overruled[token.key] = on)}
      />
    </section>
  {/if}

  {#if trial.outcome}
    {#key trial.outcome}
      <div {@attach (notice) => notice.scrollIntoView()}>
        <Notice tone={trial.outcome.tone} title={trial.outcome.title}>{trial.outcome.text}</Notice>
      </div>
    {/key}
  {/if}

  {#snippet aside()}
    <Button onclick={() => trial.run(test, TESTING)}>Test</Button>
    {#if waiting.length > 0}
      <Button onclick={next}>Skip</Button>
      <span class="muted">{waiting.length} more to add</span>
    {/if}
  {/snippet}
</TaskDialog>

<style>
  .identity {
    display: grid;
    grid-template-columns: 1fr auto;
    align-items: end;
    gap: var(--space-3);
  }
  section {
    padding-top: var(--space-3);
    border-top: 1px solid var(--border);
  }
</style>
