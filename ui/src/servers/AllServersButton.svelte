<!-- @component Leads back to the list of servers. -->
<script lang="ts">
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import { navigation } from "../app/navigation.svelte";
  import Button from "../components/Button.svelte";
</script>

<Button
  variant="quiet"
  icon={ChevronLeft}
  aria-label="All servers"
  onclick={() => navigation.go("servers")}
/>
