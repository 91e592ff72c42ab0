<!-- @component A window with one message, for what goes wrong outside the main window. -->
<script lang="ts">
  import { api } from "../app/api";
  import { sentence } from "../app/words";
  import Button from "../components/Button.svelte";
  import Alert from "./Alert.svelte";

  const { title, text }: { title: string; text: string } = $props();
</script>

<Alert {title} oncancel={api.closeWindow}>
  <p class="selectable">{sentence(text)}</p>
  {#snippet actions()}
    <Button variant="primary" onclick={api.closeWindow} {@attach (button) => button.focus()}>
      Close
    </Button>
  {/snippet}
</Alert>
