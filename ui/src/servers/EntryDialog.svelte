<!-- @component The form that adds or edits a server, and tests it before it is saved. -->
<script lang="ts">
  import { untrack } from "svelte";
  import TaskDialog from "../app/TaskDialog.svelte";
  import { api, isFailure } from "../app/api";
  import { navigation } from "../app/navigation.svelte";
  import { app } from "../app/state.svelte";
  import { count, explain } from "../app/words";
  import Button from "../components/Button.svelte";
  import Field from "../components/Field.svelte";
  import Notice from "../components/Notice.svelte";
  import Segmented from "../components/Segmented.svelte";
  import type { Tone } from "../components/tone";
  import type { Draft, Token } from "../generated";
  import TokenTicks from "../secrets/TokenTicks.svelte";
  import EntryFields from "./EntryFields.svelte";
  import { dialogs } from "./dialogs.svelte";
  import { entryOf, formOf } from "./form";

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

  let tokens = $state.raw<Token[]>([]);
  const overruled = $state<Partial<Record<string, boolean>>>({});
  /** The real values for a README's stand-ins. */
  const typed = $state<Partial<Record<string, string>>>({});
  let test = $state.raw<{ tone: Tone; title: string; text: string }>();

  const chosenOf = (found: Token[]) =>
    found.filter((token) => overruled[token.id] ?? token.likely).map((token) => token.id);
  const wantsValue = (token: Token) => token.placeholder && token.likely;

  $effect(() => {
    const asked = entry;
    test = undefined;
    void api.findTokens(asked).then((found) => asked === entry && (tokens = found));
  });

  async function completed() {
    let filled = entry;
    const found = await api.findTokens(entry);
    for (const { id } of found.filter(wantsValue).reverse()) {
      const value = typed[id]?.trim();
      if (value) filled = await api.fillToken(filled, id, value);
    }
    return { name: name.trim(), entry: filled, secrets: chosenOf(found) };
  }

  async function runTest() {
    test = { tone: "neutral", title: "Testing", text: "A first download can take a minute." };
    try {
      const { name, entry } = await completed();
      const { tools } = await api.testEntry(name || "test", entry);
      const text = tools.slice(0, 6).join(", ") + (tools.length > 6 ? ", …" : "");
      test = { tone: "good", title: `It works, and has ${count(tools.length, "tool")}`, text };
    } catch (error) {
      test =
        isFailure(error) && error.code === "needs_sign_in"
          ? { tone: "accent", title: "It needs sign-in", text: "Save it, then choose Sign in." }
          : { tone: "danger", title: "It did not answer", text: explain(error) };
    }
  }

  async function save() {
    const filled = await completed();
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
      {#each tokens.filter(wantsValue) as token (token.id)}
        <Field label="Your {token.label}" hint="It takes the place of the README’s stand-in.">
          <input type="password" autocomplete="off" required bind:value={typed[token.id]} />
        </Field>
      {/each}
      <TokenTicks
        {tokens}
        chosen={chosenOf(tokens)}
        onchange={(token, on) => (overruled[token.id] = on)}
      />
    </section>
  {/if}

  {#if test}
    {#key test}
      <div {@attach (notice) => notice.scrollIntoView()}>
        <Notice tone={test.tone} title={test.title}>{test.text}</Notice>
      </div>
    {/key}
  {/if}

  {#snippet aside()}
    <Button onclick={runTest}>Test</Button>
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
