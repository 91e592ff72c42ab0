<!-- @component A dialog that does one thing. It closes when that works, and says why when not. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Button from "../components/Button.svelte";
  import Dialog from "../components/Dialog.svelte";
  import Notice from "../components/Notice.svelte";
  import { explain } from "./words";

  interface Props {
    title: string;
    action: string;
    danger?: boolean;
    wide?: boolean;
    task: () => Promise<unknown>;
    /** A second way to finish. */
    other?: { action: string; task: () => Promise<unknown> };
    onclose: () => void;
    /** What follows success, if not closing. */
    ondone?: () => void;
    aside?: Snippet;
    children: Snippet;
  }
  const { title, action, danger, wide, task, other, onclose, ondone, aside, children }: Props =
    $props();

  let busy = $state(false);
  let failure = $state<string>();

  async function run(work: () => Promise<unknown>) {
    if (busy) return;
    const finish = ondone ?? onclose;
    busy = true;
    failure = undefined;
    try {
      await work();
      finish();
    } catch (error) {
      failure = explain(error);
    } finally {
      busy = false;
    }
  }
</script>

<Dialog {title} {wide} {onclose} onsubmit={() => run(task)}>
  {@render children()}
  {#if failure}
    <div {@attach (notice) => notice.scrollIntoView()}>
      <Notice tone="danger">{failure}</Notice>
    </div>
  {/if}
  {#snippet actions()}
    <div class="inline grow">{@render aside?.()}</div>
    <Button onclick={onclose}>Cancel</Button>
    {#if other}<Button onclick={() => run(other.task)}>{other.action}</Button>{/if}
    <Button type="submit" variant={danger ? "danger" : "primary"} {busy}>{action}</Button>
  {/snippet}
</Dialog>
