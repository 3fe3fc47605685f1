import type { ProviderList, ProviderProbe, ProviderRow } from '../../domain/documents/setup/providers.ts';
import { oneLine, plural } from '../../domain/text/plain.ts';
import { describePrice, PRICE_HEAD } from '../../features/models/prices.ts';
import { listProviders, testProvider } from '../../features/models/providers/browse.ts';
import { addProvider, removeProvider } from '../../features/models/providers/change.ts';
import type { Invocation, jsonFlag } from '../command.ts';
import { printNotice, printResult } from '../output.ts';
import { formatTable } from '../table.ts';
import type { providerAddFlags } from './flags.ts';

type JsonInvocation = Invocation<typeof jsonFlag>;

function describeProbe({ id, baseURL, reachable, models, problem, hint }: ProviderRow & ProviderProbe): string {
  const where = oneLine(`${id} at ${baseURL}`);
  if (problem) return `${where} ${reachable ? 'answers, but' : 'cannot be used:'} ${problem}.\n  → ${hint}`;
  if (models.length === 0) return `${where} answers. It lists no models, so name one as ${id}/<model>.`;
  return [`${where} serves ${plural(models.length, 'model')}:`, ...models.map(oneLine)].join('\n  ');
}

function describeProviders({ providers }: ProviderList): string {
  if (providers.length === 0) return 'No local providers. Add one with: amicus provider add ollama --preset ollama';
  const rows = providers.map(({ id, flavor, baseURL, apiKeyEnv, pricing, priceSource }) => [
    id,
    flavor,
    baseURL,
    apiKeyEnv ?? 'none',
    priceSource === 'table'
      ? 'by model'
      : describePrice(priceSource === 'unknown' ? null : { input: pricing.prompt, output: pricing.completion }),
  ]);
  return formatTable(['id', 'flavor', 'address', 'bearer', PRICE_HEAD], rows);
}

export async function add({ args: [id = ''], flags }: Invocation<typeof providerAddFlags>): Promise<number> {
  const { preset, url, bearer, 'bearer-env': bearerEnv, 'pricing-in': pricingIn, 'pricing-out': pricingOut } = flags;
  const added = await addProvider(id, {
    preset,
    url,
    bearer,
    bearerEnv,
    tokenCommand: flags['token-command'],
    pricingIn,
    pricingOut,
  });
  printResult(added, flags.json, () => `${added.overwritten ? 'Updated' : 'Added'} ${id}.\n${describeProbe(added)}`);
  added.notices.forEach(printNotice);
  return 0;
}

export async function list({ flags }: JsonInvocation): Promise<number> {
  const listed = listProviders();
  printResult(listed, flags.json, describeProviders);
  listed.providers.flatMap(({ notices = [] }) => notices).forEach(printNotice);
  return 0;
}

export async function test({ args: [id = ''], flags }: JsonInvocation): Promise<number> {
  const tested = await testProvider(id);
  printResult(tested, flags.json, describeProbe);
  tested.notices?.forEach(printNotice);
  return tested.ok ? 0 : 1;
}

export async function remove({ args: [id = ''], flags }: JsonInvocation): Promise<number> {
  const removed = await removeProvider(id);
  printResult(removed, flags.json, () => `Removed ${id}.`);
  if (removed.stillUsedBy.length > 0) {
    printNotice(
      `Its models are still named in ${removed.stillUsedBy.join(', ')}.\n  → Edit config.json, or run amicus setup.`,
    );
  }
  return 0;
}
