<!-- @component The first step of adding a server: paste whatever its README gives. -->
<script lang="ts">
  import TaskDialog from "../app/TaskDialog.svelte";
  import { api } from "../app/api";
  import Button from "../components/Button.svelte";
  import type { Draft } from "../generated";
  import { dialogs } from "./dialogs.svelte";

  const examples = [
    "npx -y @playwright/mcp@latest",
    "https://mcp.example.com/mcp",
    '{ "mcpServers": { … } }',
  ];
  let text = $state("");
  let drafts: Draft[] = [{ name: "", entry: {} }];

  function next() {
    dialogs.open = { kind: "add", drafts };
  }
</script>

<TaskDialog
  title="Add a server"
  action="Continue"
  wide
  task={async () => (drafts = await api.parsePasted(text))}
  ondone={next}
  onclose={dialogs.close}
>
  <p class="muted">Paste the JSON from the server’s README, a command line, or its address.</p>
  <textarea
    class="mono"
    rows="9"
    required
    spellcheck="false"
    aria-label="JSON, command line or address"
    placeholder={examples.join("\n\n")}
    bind:value={text}
    onkeydown={(event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
        event.currentTarget.form?.requestSubmit();
      }
    }}></textarea>
  {#snippet aside()}<Button onclick={next}>Fill in a form</Button>{/snippet}
</TaskDialog>
