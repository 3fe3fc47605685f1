import { fieldsOf, nonBlank } from '../json.ts';

/** What a provider needs back in the next step, such as a reasoning signature. Plain JSON. */
export type ProviderData = Record<string, Record<string, unknown>>;

export interface ToolCall {
  id: string;
  name: string;
  input: unknown;
}

export interface ToolResult {
  toolCallId: string;
  name: string;
  output: string;
  isError: boolean;
  /** Project files whose text the output shows, as relative paths, so that quotes can be checked against them. */
  filesRead?: string[];
  /** Nothing was done, because the file is no longer as its preview showed it. The user is asked again. */
  outdated?: true;
}

export type ReplyPart =
  | { type: 'text'; text: string; providerData?: ProviderData }
  | { type: 'reasoning'; text: string; providerData?: ProviderData }
  | ({ type: 'tool-call'; providerData?: ProviderData } & ToolCall);

export type Message =
  | { role: 'system'; text: string }
  | { role: 'user'; text: string }
  | { role: 'assistant'; parts: ReplyPart[] }
  | { role: 'tool'; results: ToolResult[] };

export function textOf(parts: readonly ReplyPart[]): string {
  return parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

export function toolCallsOf(parts: readonly ReplyPart[]): ToolCall[] {
  return parts.flatMap((part) =>
    part.type === 'tool-call' ? { id: part.id, name: part.name, input: part.input } : [],
  );
}

/** The command, pattern or path that a call works on, if it names one. */
export function toolSubject({ input }: ToolCall): string | undefined {
  const { command, pattern, path } = fieldsOf(input);
  return nonBlank(command ?? pattern ?? path);
}
