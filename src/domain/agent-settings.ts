const SETTINGS_DIRECTORIES =
  /(?:^|\/)\.(?:claude|codex|gemini|opencode|agents|cursor|qwen|kiro|goose|windsurf|junie|augment|github\/(?:hooks|instructions))(?:\/|$)/i;
const SETTINGS_FILES = /(?:^|\/)(?:\.mcp\.json|\.vscode\/mcp\.json|opencode\.jsonc?|\.geminiignore)$/i;
const INSTRUCTION_FILES =
  /(?:^|\/)(?:(?:CLAUDE(?:\.local)?|AGENTS(?:\.override)?|GEMINI|QWEN|copilot-instructions)\.md|\.cursorrules|\.goosehints)$/i;

/** Whether a coding agent would load this path of a project by itself, as hooks, servers, rules or instructions. */
export function isAgentSettingsPath(path: string): boolean {
  return SETTINGS_DIRECTORIES.test(path) || SETTINGS_FILES.test(path) || INSTRUCTION_FILES.test(path);
}
