<!-- @component router.json in an editor that marks each problem where it is. -->
<script lang="ts">
  import { isolateHistory } from "@codemirror/commands";
  import { Transaction } from "@codemirror/state";
  import { EditorView } from "@codemirror/view";
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import { untrack } from "svelte";
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import { sentence } from "../app/words";
  import Button from "../components/Button.svelte";
  import Dot from "../components/Dot.svelte";
  import Notice from "../components/Notice.svelte";
  import Page from "../components/Page.svelte";
  import type { Tone } from "../components/tone";
  import type { Problem } from "../generated";
  import ForeignVariableNotice from "../servers/ForeignVariableNotice.svelte";
  import { difference, extensions, offsetOf } from "./codemirror";
  import { draft } from "./draft.svelte";

  const { line }: { line: number } = $props();
  let view = $state.raw<EditorView>();
  let problems = $state.raw<Problem[]>();
  /** What to say of a text with no problems, which is also the text of a file that is not there. */
  const [tone, verdict] = $derived.by((): [Tone, string] => {
    if (app.snapshot.fileGone) {
      return [
        "danger",
        draft.unsaved ? "Saving makes a new file with this text" : "There is no file",
      ];
    }
    if (app.status.configError && !draft.unsaved) return ["danger", "The file cannot be used"];
    return problems ? ["good", "No problems"] : ["neutral", "Checking"];
  });

  function createEditor(parent: HTMLElement) {
    const editor = new EditorView({
      parent,
      doc: untrack(() => draft.text),
      extensions: [
        extensions(async (text) => (problems = await api.checkText(text))),
        EditorView.updateListener.of(({ docChanged, state }) => {
          const text = state.doc.toString();
          if (docChanged && text !== draft.text) draft.type(text);
        }),
      ],
    });
    view = editor;
    return () => editor.destroy();
  }

  $effect(() => {
    const changes = view && difference(view.state.doc.toString(), draft.text);
    // Undo must not take back what somebody else wrote.
    if (changes) view?.dispatch({ changes, annotations: Transaction.addToHistory.of(false) });
  });

  $effect(() => {
    if (line > 1) show({ line, column: 1 });
  });

  function show(place: Pick<Problem, "line" | "column">) {
    if (!view) return;
    const anchor = offsetOf(view.state.doc, place);
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    view.dispatch({ selection: { anchor }, effects });
    view.focus();
  }

  /** As a step of the editor's own history, so that Ctrl+Z brings the text back. */
  function revert() {
    const changes = difference(draft.text, draft.base);
    view?.dispatch({ changes, annotations: isolateHistory.of("full") });
    draft.discard();
    view?.focus();
  }

  function shortcut(event: KeyboardEvent) {
    if (document.querySelector("dialog")) return;
    if ((event.ctrlKey || event.metaKey) && event.key === "s") void draft.save();
  }
</script>

<svelte:window onkeydown={shortcut} />

<Page title="router.json" description={app.shortPath(app.status.configFile)} fill>
  {#snippet actions()}
    <Button
      variant="quiet"
      icon={FolderOpen}
      aria-label="Show the folder"
      onclick={() => api.open("configFolder")}
    />
    <Button disabled={!draft.unsaved} onclick={revert}>Revert</Button>
    <Button variant="primary" disabled={!draft.unsaved} onclick={() => draft.save()}>Save</Button>
  {/snippet}

  {#if draft.behind}
    <Notice tone="accent" title="The file changed while you were editing">
      Saving keeps its changes and yours. You are asked only where both changed the same thing.
    </Notice>
  {/if}

  {#if app.snapshot.otlpTrouble}
    <Notice tone="warning" title="The export to your collector fails">
      Check “telemetry.otlp”: {app.snapshot.otlpTrouble}
    </Notice>
  {/if}

  {#if !draft.unsaved}<ForeignVariableNotice />{/if}

  <div class="frame">
    <div class="editor selectable" {@attach createEditor}></div>
    <ul class="small" aria-label="Problems">
      {#each problems ?? [] as problem, index (index)}
        <li>
          <button class="inline" onclick={() => show(problem)}>
            <Dot tone={problem.severity === "error" ? "danger" : "warning"} />
            <span class="muted place">Line {problem.line}</span>
            {sentence(problem.message)}
          </button>
        </li>
      {:else}
        <li class="inline muted">
          <Dot {tone} />{verdict}
        </li>
      {/each}
    </ul>
  </div>
</Page>

<style>
  .frame {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 160px;
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    background: var(--surface);
    overflow: hidden;
  }
  .frame:focus-within {
    border-color: var(--accent);
  }
  .editor {
    flex: 1;
    min-height: 0;
    cursor: text;
  }
  ul {
    max-height: 96px;
    padding: 6px var(--space-3);
    border-top: 1px solid var(--border);
    overflow-y: auto;
  }
  li {
    padding: 2px 0;
  }
  .place {
    flex: none;
  }
</style>
