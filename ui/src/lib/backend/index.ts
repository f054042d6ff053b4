import type { Backend } from "./backend";
import { browserBackend } from "./browser";
import { tauriBackend } from "./tauri";

export const backend: Backend = "__TAURI_INTERNALS__" in window ? tauriBackend() : browserBackend();
