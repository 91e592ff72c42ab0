/** Which screen is on show. */
import { toasts } from "./toasts.svelte";

class Navigation {
  page = $state("servers");
  /** What the page is about: a server on `servers` or `changes`, a folder on `projects`, a host on `import` or `move`, a line on `file`. */
  subject = $state<string>();

  /** Takes `page` or `page/subject`, as the tray and the Activity window send it. */
  go(address: string) {
    const [page = "", ...subject] = address.split("/");
    toasts.dismiss();
    this.page = page;
    this.subject = subject.length > 0 ? subject.join("/") : undefined;
  }
}

export const navigation = new Navigation();
