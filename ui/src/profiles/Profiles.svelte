<!-- @component The profiles, and the choice of the active one. With none, one row to make the first. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import Trash2 from "@lucide/svelte/icons/trash-2";
  import { tick } from "svelte";
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import Badge from "../components/Badge.svelte";
  import Button from "../components/Button.svelte";
  import Group from "../components/Group.svelte";
  import Row from "../components/Row.svelte";
  import { profileSummary } from "../servers/profiles";
  import ProfileDialog from "./ProfileDialog.svelte";

  const PURPOSE = "A profile hides servers and tools for a task, a host or a folder.";

  const profiles = $derived(Object.entries(app.config.profiles));
  const active = $derived(app.config.activeProfile);
  let open = $state.raw<{ name: string | null }>();

  const addButton = $props.id();

  const add = () => (open = { name: null });

  /** The control that had the focus goes with a renamed or removed profile, and with the first. */
  async function catchFocus() {
    await tick();
    if (document.activeElement === document.body) document.getElementById(addButton)?.focus();
  }

  function close() {
    open = undefined;
    void catchFocus();
  }
</script>

{#if profiles.length === 0}
  <Group>
    <Row title="Profiles" description={PURPOSE}>
      <Button id={addButton} onclick={add}>New profile</Button>
    </Row>
  </Group>
{:else}
  <Group title="Profiles" description={PURPOSE}>
    {#snippet actions()}<Button id={addButton} icon={Plus} onclick={add}>
        New profile
      </Button>{/snippet}
    {#each profiles as [name, profile] (name)}
      {const isActive = $derived(name === active)}
      <Row title={name} description={profileSummary(name, profile)}>
        {#if isActive}<Badge tone="accent">Active</Badge>{/if}
        {#if isActive || profile.hosts.length + profile.workspaces.length === 0}
          <Button onclick={() => app.set("activeProfile", isActive ? null : name)}>
            {isActive ? "Stop using" : "Use"}
          </Button>
        {/if}
        <Button onclick={() => (open = { name })}>Edit</Button>
        <Button
          variant="quiet"
          icon={Trash2}
          aria-label="Remove {name}"
          onclick={() => app.after(api.removeProfile(name)).then(catchFocus)}
        />
      </Row>
    {/each}
  </Group>
{/if}

{#if open}<ProfileDialog name={open.name} onclose={close} />{/if}
