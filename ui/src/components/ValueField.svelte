<!-- @component A field of one line that, unlike an input, keeps the line breaks of what it is given. -->
<script lang="ts">
  import type { HTMLTextareaAttributes } from "svelte/elements";

  const MOST_ROWS = 6;

  interface Props extends Omit<HTMLTextareaAttributes, "value"> {
    value: string | undefined;
    /** It shows dots. */
    secret?: boolean;
    /** What Enter does, if not submitting the form. Shift+Enter breaks the line. */
    onenter?: () => unknown;
  }
  let { value = $bindable(), secret = false, onenter, ...rest }: Props = $props();
  const lines = $derived((value ?? "").split("\n").length);
  const filledLines = $derived((value ?? "").trim().split("\n").length);

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (onenter) onenter();
    else event.currentTarget.form?.requestSubmit();
  }
</script>

<span class="frame">
  <textarea
    class={["mono", { secret, several: lines > 1 && !secret }]}
    rows={secret ? 1 : Math.min(lines, MOST_ROWS)}
    spellcheck="false"
    autocomplete="off"
    autocapitalize="off"
    {...rest}
    {onkeydown}
    bind:value></textarea>
  {#if secret && filledLines > 1}<span class="muted small">{filledLines} lines</span>{/if}
</span>

<style>
  .frame {
    display: flex;
    flex: 1;
    align-items: center;
    gap: var(--space-2);
    min-width: 0;
    white-space: nowrap;
  }
  textarea {
    flex: 1;
    width: 0;
    padding-block: var(--space-1);
    line-height: 18px;
    overflow: hidden;
    overflow-wrap: normal;
    white-space: pre;
    resize: none;
  }
  .several {
    overflow: auto;
  }
  .secret:not(:placeholder-shown) {
    -webkit-text-security: disc;
  }
</style>
