<!-- @component The main window: the sidebar, what needs attention, and the current page. -->
<script lang="ts">
  import CallsPage from "../calls/CallsPage.svelte";
  import RecordingBar from "../calls/RecordingBar.svelte";
  import UnsavedGuard from "../editor/UnsavedGuard.svelte";
  import AddedServersBanner from "../hosts/AddedServersBanner.svelte";
  import HostsPage from "../hosts/HostsPage.svelte";
  import SetupPage from "../hosts/SetupPage.svelte";
  import StaleListBanner from "../hosts/StaleListBanner.svelte";
  import ProjectPage from "../projects/ProjectPage.svelte";
  import ProjectServerPage from "../projects/ProjectServerPage.svelte";
  import { projectServers } from "../projects/projects";
  import PlaygroundPage from "../routing/PlaygroundPage.svelte";
  import RoutingPage from "../routing/RoutingPage.svelte";
  import SecretsPage from "../secrets/SecretsPage.svelte";
  import ServerDialogs from "../servers/ServerDialogs.svelte";
  import ServerPage from "../servers/ServerPage.svelte";
  import ServersPage from "../servers/ServersPage.svelte";
  import { servers } from "../servers/servers";
  import SettingsPage from "../settings/SettingsPage.svelte";
  import WaitingPage from "../waiting/WaitingPage.svelte";
  import { waiting } from "../waiting/waiting.svelte";
  import BrokenFileBanner from "./BrokenFileBanner.svelte";
  import Sidebar from "./Sidebar.svelte";
  import Toast from "./Toast.svelte";
  import UndoBar from "./UndoBar.svelte";
  import { api } from "./api";
  import { navigation } from "./navigation.svelte";
  import { app } from "./state.svelte";

  const { page, subject } = $derived(navigation);
  const isSetup = $derived(["welcome", "import", "move"].includes(page));
  const server = $derived(servers().find(({ name }) => name === subject));
  const projectServer = $derived(projectServers().find(({ name }) => name === subject));
  const project = $derived(app.snapshot.projects.find(({ review }) => review.folder === subject));

  app.onChange(waiting.load);

  function shortcut(event: KeyboardEvent) {
    if ((event.ctrlKey || event.metaKey) && event.key === "w") void api.closeWindow();
  }

  /** Keeps the keyboard's place when the control that had the focus went with the old page. */
  function catchFocus(main: HTMLElement) {
    if (document.activeElement === document.body) main.querySelector("h1")?.focus();
  }
</script>

<svelte:window onkeydown={shortcut} />

<div class="window">
  {#if page !== "welcome"}<Sidebar />{/if}
  {#key `${page}/${subject ?? ""}`}
    <main {@attach catchFocus}>
      <BrokenFileBanner />
      {#if isSetup}
        <SetupPage only={subject} />
      {:else if page === "hosts"}
        <HostsPage />
      {:else if page === "routing"}
        <RoutingPage />
      {:else if page === "playground"}
        <PlaygroundPage />
      {:else if page === "secrets"}
        <SecretsPage />
      {:else if page === "settings"}
        <SettingsPage />
      {:else if page === "calls"}
        <CallsPage />
      {:else if page === "changes"}
        <WaitingPage server={subject} />
      {:else if page === "file"}
        {#await import("../editor/FilePage.svelte") then { default: FilePage }}
          <FilePage line={Number(subject ?? 1)} />
        {/await}
      {:else if page === "projects" && project}
        <ProjectPage review={project.review} />
      {:else if projectServer}
        <ProjectServerPage server={projectServer} />
      {:else if server}
        <ServerPage {server} />
      {:else}
        <ServersPage />
      {/if}
      <Toast />
      <!-- At the foot, so that they do not move the switch that brought them up. -->
      {#if !isSetup}<AddedServersBanner />{/if}
      <StaleListBanner />
      <UndoBar />
      <RecordingBar />
    </main>
  {/key}
</div>
<ServerDialogs />
<UnsavedGuard />

<style>
  .window {
    display: flex;
    height: 100%;
  }
  main {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
  }
</style>
