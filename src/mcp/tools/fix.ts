import * as z from 'zod';
import { fenceUntrusted } from '../../domain/text/fence.ts';
import { paragraphs } from '../../domain/text/plain.ts';
import { applyFixes } from '../../features/fix/apply-fixes.ts';
import { describeFixes } from '../../features/fix/describe-fixes.ts';
import { pageOf } from '../paging.ts';
import { defineTool, inProject, optionalFlag, WRITES } from '../tool.ts';

export const fixTool = defineTool({
  name: 'fix',
  description:
    "Apply a council's fixes to the working tree (default: recommended issues). dryRun shows the patch; addTest adds each proof's script.",
  annotations: { ...WRITES, destructiveHint: true, idempotentHint: true },
  input: z.object({
    runId: z.string(),
    issues: z.array(z.string()).optional(),
    dryRun: optionalFlag,
    addTest: optionalFlag,
    ...inProject,
  }),
  async run({ runId, project, ...options }, caller) {
    const result = await applyFixes({ ...options, run: runId, project: await caller.project(project) });
    const { text, notices } = pageOf(paragraphs(describeFixes(result), result.patch), {});
    return [
      fenceUntrusted(text),
      ...(notices.length > 0 ? ['The patch is cut short. Name fewer issues to see theirs.'] : []),
    ];
  },
});
