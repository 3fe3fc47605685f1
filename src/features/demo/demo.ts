import { startScriptedProvider } from '../../scripted/provider.ts';
import { packagePath, readPackageFile } from '../../store/install.ts';
import type { CouncilExtras, CouncilOptions } from '../launch/options.ts';
import { demoBriefing, SAMPLE_PATH } from './briefing.ts';
import { DEMO_CHAIR, DEMO_SEATS, demoScript } from './script.ts';

const PROVIDER_ID = 'scripted';

export interface Demo {
  samplePath: string;
  options: CouncilOptions;
  extras: CouncilExtras;
  close(): Promise<void>;
}

/** Starts the scripted provider, and gives the council that reviews the bundled sample on it. */
export async function openDemo(replyMs: number): Promise<Demo> {
  const samplePath = packagePath(SAMPLE_PATH);
  const prompt = demoBriefing(readPackageFile(SAMPLE_PATH));
  const { baseURL, close } = await startScriptedProvider(demoScript(replyMs), [...DEMO_SEATS, DEMO_CHAIR]);
  const idOf = (name: string): string => `${PROVIDER_ID}/${name}`;
  return {
    samplePath,
    options: { prompt, models: DEMO_SEATS.map(idOf), chair: idOf(DEMO_CHAIR) },
    extras: { scripted: { providerId: PROVIDER_ID, baseURL } },
    close,
  };
}
