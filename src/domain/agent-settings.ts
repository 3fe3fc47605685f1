const SETTINGS_DIRECTORIES = /(?:^|\/)\.(?:claude|codex|gemini|opencode|agents)(?:\/|$)/i;
const SETTINGS_FILES = /(?:^|\/)(?:\.mcp\.json|opencode\.jsonc?|\.geminiignore)$/i;
const INSTRUCTION_FILES = /(?:^|\/)(?:CLAUDE(?:\.local)?|AGENTS(?:\.override)?|GEMINI)\.md$/i;

/** Whether a coding agent would load this path of a project by itself, as hooks, servers, rules or instructions. */
export function isAgentSettingsPath(path: string): boolean {
  return SETTINGS_DIRECTORIES.test(path) || SETTINGS_FILES.test(path) || INSTRUCTION_FILES.test(path);
}
