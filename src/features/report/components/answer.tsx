import type { VNode } from 'preact';
import { AGREEMENT_CAVEAT, type AnswerView, CLAIM_STANCES, type ClaimView, POSITIONS_TITLE } from '../view/answer.ts';
import { Voices } from './issues.tsx';
import { Section } from './marks.tsx';
import { Inline, Prose } from './text.tsx';

interface Props {
  answer: AnswerView;
}

export function AnswerOutcome({ answer }: Props): VNode {
  return (
    <div class="outcome">
      <h1>{answer.outcome}</h1>
      <p>{answer.meaning}</p>
    </div>
  );
}

export function AnswerText({ answer }: Props): VNode | null {
  if (!answer.text) return null;
  return (
    <Section id="answer" title="The answer">
      <div class="card padded">
        <Prose text={answer.text} />
      </div>
    </Section>
  );
}

export function Positions({ answer }: Props): VNode | null {
  if (answer.positions.length === 0) return null;
  return (
    <Section id="positions" title={POSITIONS_TITLE}>
      <ul class="card padded notes">
        {answer.positions.map(({ seat, answer: text }) => (
          <li>
            <strong>{seat}</strong>: <Inline text={text} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

function ClaimCard({ claim, open }: { claim: ClaimView; open: boolean }): VNode {
  return (
    <details id={claim.id} class="card issue" open={open}>
      <summary>
        <span class="number">{claim.number}</span>
        <span class="claim">
          <Inline text={claim.claim} />
        </span>
        <span class="about">
          <span>{claim.byline}</span>
          {claim.source && <span>Basis: {claim.source}</span>}
        </span>
      </summary>
      <div class="body">
        {claim.quote && (
          <figure class="excerpt verified">
            <div>
              <pre>{claim.quote}</pre>
            </div>
          </figure>
        )}
        <Voices voices={claim.voices} labels={CLAIM_STANCES} />
      </div>
    </details>
  );
}

export function Claims({ answer }: Props): VNode {
  return (
    <>
      {answer.groups.map(({ key, title, claims }) => (
        <Section key={key} id={key} title={title} count={claims.length}>
          {claims.map((claim) => (
            <ClaimCard key={claim.id} claim={claim} open={key !== 'agreed'} />
          ))}
        </Section>
      ))}
      <p class="callout">{AGREEMENT_CAVEAT}</p>
    </>
  );
}
