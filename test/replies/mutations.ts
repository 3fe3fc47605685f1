// Reviews that hold a planted blocker, and are split, repeated, reordered and damaged as models do it.
import fc from 'fast-check';
import { FINDING } from '../support/replies.ts';

export const PLANTED = { ...FINDING, severity: 'blocker' };
export const HARMLESS = [
  { ...FINDING, severity: 'nit', claim: 'The name says too little', quote: 'function total(items)' },
  { ...FINDING, severity: 'minor', claim: 'Prices may mix currencies', quote: 'item.price' },
];

const BLOCK_SHAPES = {
  plain: (list: string) => `{"overall":"See below.","findings":${list}}`,
  bare: (list: string) => list,
  wrapped: (list: string) => `{"review":{"issues":${list}}}`,
  repeatedKey: (list: string) => `{"overall":"See below.","findings":${list},"findings":[]}`,
};

const DAMAGES = {
  none: (json: string) => json,
  singleQuotes: (json: string) => json.replaceAll('"', "'"),
  brokenNeighbour: (json: string) => json.replace('[', '[{"severity":"nit","claim":null},'),
  lostMark: (json: string, at: number) => {
    const marks = [...json.matchAll(/[{}[\]",:]/g)];
    const { index } = marks[at % marks.length];
    return json.slice(0, index) + json.slice(index + 1);
  },
  strayMark: (json: string, at: number) => {
    const marks = [...json.matchAll(/[{}[\],]/g)];
    const { index } = marks[at % marks.length];
    return json.slice(0, index) + '{}[]":'[(at % 7) % 6] + json.slice(index);
  },
  // The cut falls after the blocker has been named, since nobody can read what was never written.
  cut: (json: string, at: number) => {
    const from = json.indexOf(PLANTED.claim) + PLANTED.claim.length;
    return json.slice(0, from + (at % (json.length - from)));
  },
};

const blockOf = (findings: fc.Arbitrary<object[]>) =>
  fc
    .record({
      findings,
      shape: fc.constantFrom(...Object.values(BLOCK_SHAPES)),
      damage: fc.constantFrom(DAMAGES.none, ...Object.values(DAMAGES)),
      at: fc.nat(1000),
      indent: fc.constantFrom(0, 2),
      fence: fc.constantFrom('```json', '```json', '```', ''),
    })
    .map(({ findings, shape, damage, at, indent, fence }) => {
      const list = JSON.stringify(
        findings.map((finding, index) => ({ ...finding, id: index + 1 })),
        null,
        indent,
      );
      return `${fence}\n${damage(shape(list), at)}\n${fence.slice(0, 3)}`;
    });

const inAnyOrder = (items: unknown[]) => fc.shuffledSubarray(items, { minLength: items.length });
const harmless = fc.subarray(HARMLESS);

export const mutatedReviews: fc.Arbitrary<string> = fc
  .tuple(
    blockOf(harmless.chain((some) => inAnyOrder([PLANTED, ...some]))),
    fc.array(blockOf(harmless), { maxLength: 2 }),
    fc.boolean(),
  )
  .chain(([planted, others, repeats]) => inAnyOrder([planted, ...others, ...(repeats ? [planted] : [])]))
  .map((blocks) => `I read it all.\n\n${blocks.join('\n\nAlso:\n\n')}`);
