// Scripted cross-reviews, and the chair's synthesis, for the findings in reviews.ts.
import type { Judgement } from '../../domain/replies/judgement.ts';

const alpha: Judgement = {
  ranking: ['Review B', 'Review C'],
  adjudications: [
    { id: 'B1', verdict: 'agree', reason: 'Nothing compares user.id with the order.' },
    { id: 'B2', verdict: 'agree', reason: 'orderId is inside the SQL string.', sameAs: 'C3' },
    { id: 'B3', verdict: 'dispute', reason: 'Page 1 gives (1 - 1) * 20 = 0, which is right.' },
    { id: 'C1', verdict: 'neutral', reason: 'The gateway may log, but I cannot see it from here.' },
    { id: 'C2', verdict: 'agree', reason: 'Every other call that returns a promise is awaited.' },
    { id: 'C3', verdict: 'agree', reason: 'True, and worse than major.' },
  ],
};

const beta: Judgement = {
  ranking: ['Review A', 'Review C'],
  adjudications: [
    { id: 'C1', verdict: 'agree', reason: 'Logging card numbers is a common and serious mistake.' },
    { id: 'C2', verdict: 'agree', reason: 'The promise is dropped.', sameAs: 'A2' },
    { id: 'C3', verdict: 'agree', reason: 'The value is not bound.', sameAs: 'A1' },
    { id: 'A1', verdict: 'agree', reason: 'The example input does match every row.' },
    { id: 'A2', verdict: 'agree', reason: 'Both writes go ahead whatever the gateway says.' },
    { id: 'A3', verdict: 'agree', reason: 'There is no transaction or lock between the read and the write.' },
  ],
};

const gamma: Judgement = {
  ranking: ['Review A', 'Review B'],
  adjudications: [
    { id: 'A1', verdict: 'agree', reason: 'It is the only query without placeholders.', sameAs: 'B2' },
    { id: 'A2', verdict: 'agree', reason: 'A rejection here would also end the process.' },
    { id: 'A3', verdict: 'agree', reason: 'The second write also overwrites the first.' },
    { id: 'B1', verdict: 'agree', reason: 'Knowing an order id is enough.' },
    { id: 'B2', verdict: 'agree', reason: 'The row that comes back is trusted entirely.' },
    {
      id: 'B3',
      verdict: 'dispute',
      reason: 'The quoted line subtracts 1, and the comment says that pages count from 1.',
    },
  ],
};

export const JUDGEMENTS: Record<string, Judgement> = { alpha, beta, gamma };

export const SYNTHESIS = `Two defects let a stranger move money, and two more lose it by accident.

1. Bind \`orderId\` as a parameter, and add \`AND user_id = ?\` to the same query. That closes both blockers.
2. Reserve the amount with one conditional \`UPDATE\`, so that two requests cannot both pass the check.
3. Await \`gateway.refund\`, and release the reservation if it fails.

Set two findings aside. The pagination is right: page 1 starts at offset 0. The card number finding quotes a line that is not in the file, although one judge believed it.

Questions for the author:

- Does the gateway take an idempotency key, so that a retried request cannot pay twice?
- What should happen when the gateway pays and the database write then fails?
- May staff refund other people's orders, and how would this function know?

VERDICT: Fix these first`;
