/** Mounts whichever window the address asks for. */
import { mount } from "svelte";
import "./theme/index.css";

const query = new URLSearchParams(location.search);
const target = document.body;

// A browser's menu, with Back and Reload, would give the web page away.
addEventListener("contextmenu", (event) => {
  const inField = event.target instanceof Element && event.target.closest(":read-write");
  if (!inField && getSelection()?.isCollapsed) event.preventDefault();
});

if (query.get("view") === "confirm") {
  mount((await import("./dialogs/ConfirmWindow.svelte")).default, { target });
} else if (query.get("view") === "message") {
  const props = { title: query.get("title") ?? "", text: query.get("text") ?? "" };
  mount((await import("./dialogs/MessageWindow.svelte")).default, { target, props });
} else {
  const { start } = await import("./app/start");
  await start(target, query.get("page"));
}
