/* global document */

/** The last enabled control with this name, as a user would read it, in the topmost layer. */
export function locate(selector, name, within) {
  const layer = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  const label = (element) =>
    element.getAttribute("aria-label") ??
    (element.labels?.[0] ?? element).innerText.trim().split("\n")[0];
  const scopes = within
    ? [...layer.querySelectorAll("[aria-label]")].filter((scope) => label(scope) === within)
    : [layer];
  const control = scopes
    .flatMap((scope) => [...scope.querySelectorAll(selector)])
    .findLast((element) => label(element) === name && !element.disabled);
  control?.scrollIntoView({ block: "center" });
  return control ?? null;
}
