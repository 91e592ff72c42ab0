<!-- @component A row with a switch, and any other control before it. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Row from "./Row.svelte";
  import Switch from "./Switch.svelte";

  interface Props {
    title: string;
    description?: string;
    checked: boolean;
    onchange: (checked: boolean) => unknown;
    children?: Snippet;
  }
  const { title, description, checked, onchange, children }: Props = $props();
</script>

<Row {title} {description}>
  {@render children?.()}
  <Switch label={title} {checked} {onchange} />
</Row>
