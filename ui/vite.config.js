import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  plugins: [svelte()],
  // The content security policy refuses fonts that are inlined as data.
  build: { assetsInlineLimit: 0, modulePreload: false, reportCompressedSize: false },
});
