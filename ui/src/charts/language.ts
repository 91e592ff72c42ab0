/** Under `LANG=C`, WebKitGTK gives "C" as the language, and uPlot throws on it while it loads. */
try {
  Intl.getCanonicalLocales(navigator.language);
} catch {
  Object.defineProperty(navigator, "language", { value: "en" });
}

export {};
