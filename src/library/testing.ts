// The entry amicus-council/testing.

export type { Script, ScriptedProvider, ScriptedReply, ScriptedRequest } from '../scripted/provider.ts';
export { startScriptedProvider } from '../scripted/provider.ts';
