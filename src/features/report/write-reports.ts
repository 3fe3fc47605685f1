import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { writeAtomic } from '../../store/files/write.ts';

type Renderer = (verdict: Verdict) => string;

export async function loadRenderers(): Promise<{ renderHtml: Renderer; renderMarkdown: Renderer }> {
  return { ...(await import('./html.ts')), ...(await import('./markdown.ts')) };
}

/** Writes report.html, and resolves to its path. In a run directory report.md too; elsewhere it may be the user's own. */
export async function writeReports(directory: string, verdict: Verdict): Promise<string> {
  const { renderHtml, renderMarkdown } = await loadRenderers();
  const path = join(directory, 'report.html');
  writeAtomic(path, renderHtml(verdict));
  if (existsSync(join(directory, 'run.json'))) writeAtomic(join(directory, 'report.md'), renderMarkdown(verdict));
  return path;
}
