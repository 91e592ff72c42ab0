/** Where `secretStore` keeps the secrets, in the window's words. */
import { app } from "../app/state.svelte";

export function secretStore(): { name: string; summary: string; isReadOnly: boolean } {
  const { file, command } = app.config.secretStore ?? {};
  if (command) {
    const name = command[0] ?? "a command";
    return { name, summary: `Tokens are read from ${name}. Change them there.`, isReadOnly: true };
  }
  const summary = file
    ? `Tokens live in the encrypted file ${app.shortPath(file)}.`
    : "Tokens live in your system’s keyring, and not in a file.";
  return { name: file ? "the encrypted file" : "the keyring", summary, isReadOnly: false };
}
