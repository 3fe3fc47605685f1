import { autocompleteMultiselect, confirm, intro, log, note, outro, select } from '@clack/prompts';
import { BUILTIN_AGENTS } from '../../domain/agents.ts';
import { PRICE_TIERS, type PriceTier } from '../../domain/config/config.ts';
import { MOST_SEATS } from '../../domain/council/seats.ts';
import type { Setup } from '../../domain/documents/setup/setup.ts';
import { AmicusError } from '../../domain/errors.ts';
import { HOSTED } from '../../domain/models/descriptors.ts';
import { oneLine, plural } from '../../domain/text/plain.ts';
import { describePrice, PRICE_HEAD } from '../../features/models/prices.ts';
import { findCandidates } from '../../features/setup/candidates.ts';
import { describeTypicalCost, proposalCaveats } from '../../features/setup/describe.ts';
import { agentsWithoutAdapter, type Discovery, discover } from '../../features/setup/discover.ts';
import { installAdapter } from '../../features/setup/install-adapter.ts';
import { type Candidate, type Proposal, proposeBench, typicalCost } from '../../features/setup/proposal.ts';
import { saveSetup } from '../../features/setup/setup.ts';
import { formatTable } from '../table.ts';
import { offerKey } from './ask-key.ts';
import { answerTo, ON_STDERR } from './prompts.ts';

async function offerAdapters(): Promise<void> {
  for (const { id, name } of agentsWithoutAdapter()) {
    const command = BUILTIN_AGENTS[id]?.install;
    const message = `${name} is installed, and needs an adapter to take a seat. Run ${command} now?`;
    if (!(await answerTo(confirm({ message, initialValue: false, ...ON_STDERR })))) continue;
    if (!installAdapter(id)) log.warn(`${command} failed, so setup goes on without ${name}.`, ON_STDERR);
  }
}

async function lookAround(): Promise<Discovery> {
  log.step('Looking for keys, local model servers and coding agents', ON_STDERR);
  const discovery = await discover();
  const found = [
    ...discovery.keys.map((provider) => `A key for ${HOSTED[provider].name}`),
    ...discovery.servers.map(
      ({ id, provider, models }) => `${id} at ${provider.baseURL}, with ${plural(models.length, 'model')}`,
    ),
    ...discovery.agents.map(({ name }) => `${name}, with its own login`),
  ];
  if (found.length > 0) log.success(found.map(oneLine).join('\n'), ON_STDERR);
  for (const notice of discovery.notices) log.warn(oneLine(notice), ON_STDERR);
  return discovery;
}

function showProposal(proposal: Proposal): void {
  const row = (role: string, { name, model, price }: Candidate): string[] => [
    role,
    name === model ? name : `${name} (${model})`,
    describePrice(price),
  ];
  const chair = proposal.chair ? row('chair', proposal.chair) : ['chair', "each run's best seat"];
  const table = formatTable(['', 'model', PRICE_HEAD], [...proposal.seats.map((seat) => row('seat', seat)), chair]);
  note(`${table}\n\n${describeTypicalCost(typicalCost(proposal))}`, 'Your council', ON_STDERR);
  for (const caveat of proposalCaveats(proposal)) log.warn(oneLine(caveat), ON_STDERR);
}

function option(candidate: Candidate): { value: Candidate; label: string; hint: string } {
  return { value: candidate, label: oneLine(candidate.name), hint: describePrice(candidate.price) };
}

async function pickByHand(candidates: Candidate[], proposal: Proposal): Promise<Proposal> {
  const picked = await answerTo(
    autocompleteMultiselect({
      message: 'Seats',
      options: candidates.map(option),
      initialValues: [...new Set(proposal.seats)],
      maxItems: 10,
      required: true,
      ...ON_STDERR,
    }),
  );
  const seats = picked.length === 1 ? proposeBench(picked).seats : picked.slice(0, MOST_SEATS);
  const others = candidates.filter((candidate) => !seats.some(({ model }) => model === candidate.model));
  if (others.length === 0) return { seats, chair: undefined };
  const options = [{ value: null, label: "Each run's best seat" }, ...others.map(option)];
  const chair = await answerTo(select<Candidate | null>({ message: 'Chair', options, maxItems: 10, ...ON_STDERR }));
  return { seats, chair: chair ?? undefined };
}

type Step = 'save' | 'pick' | 'key' | PriceTier;

function askNextStep(tier: PriceTier, hosted: boolean): Promise<Step> {
  const otherTiers = hosted ? PRICE_TIERS.filter((other) => other !== tier) : [];
  const options: { value: Step; label: string }[] = [
    { value: 'save', label: 'Use it' },
    ...otherTiers.map((value) => ({ value, label: `Show the ${value} bench` })),
    { value: 'pick', label: 'Choose the seats and chair myself' },
    { value: 'key', label: 'Add a key' },
  ];
  return answerTo(select<Step>({ message: 'What you review is sent to these models.', options, ...ON_STDERR }));
}

/** Proposes benches until the user takes one. Resolves to undefined when they ask to add a key first. */
async function settleBench(discovery: Discovery): Promise<Setup | undefined> {
  let tier = discovery.config.routing?.tier ?? 'balanced';
  let candidates = await findCandidates(discovery, tier);
  if (candidates.length === 0) {
    log.warn('No model was found. Add a key, or start Ollama, LM Studio, vLLM or llama.cpp.', ON_STDERR);
    if (await offerKey('Not now')) return undefined;
    throw new AmicusError('MISSING_KEY', 'Nothing was set up.', 'amicus demo shows a council with no key.');
  }
  const hosted = discovery.keys.length > 0;
  for (let proposal = proposeBench(candidates); ; ) {
    showProposal(proposal);
    const step = await askNextStep(tier, hosted);
    if (step === 'save') return saveSetup(discovery, proposal, hosted ? tier : undefined);
    if (step === 'key' && (await offerKey('Go back'))) return undefined;
    if (step === 'pick') proposal = await pickByHand(candidates, proposal);
    else if (step !== 'key') {
      tier = step;
      candidates = await findCandidates(discovery, tier);
      proposal = proposeBench(candidates);
    }
  }
}

export async function runWizard(): Promise<Setup> {
  intro('amicus setup', ON_STDERR);
  await offerAdapters();
  let setup: Setup | undefined;
  while (!setup) setup = await settleBench(await lookAround());
  outro(`Saved in ${setup.configPath}`, ON_STDERR);
  return setup;
}
