// Scripted reviews of examples/refunds.js. Like real ones they overlap, and two of their findings are wrong.
import type { ReviewFinding } from '../../domain/documents/scoring/finding.ts';

export interface ScriptedReview {
  overall: string;
  findings: Omit<ReviewFinding, 'id'>[];
}

const QUERY = { location: 'refund()', quote: 'SELECT * FROM orders WHERE id =' };
const PAYMENT = { location: 'refund()', quote: 'gateway.refund(order.chargeId, amount);' };

const alpha: ScriptedReview = {
  overall: 'Not safe to deploy: the order lookup can be injected, and a refund is recorded whether or not it was paid.',
  findings: [
    {
      ...QUERY,
      severity: 'blocker',
      claim: 'SQL injection: orderId from the request is interpolated into the query.',
      rationale:
        "An orderId of ' OR '1'='1 matches any order. The other three queries use placeholders; this one must too.",
    },
    {
      ...PAYMENT,
      severity: 'major',
      claim: 'gateway.refund is not awaited, so a failed refund is recorded as paid.',
      rationale: 'The rows are written and the caller is told of success, while the rejection goes unhandled.',
      suggestion: `await ${PAYMENT.quote}`,
    },
    {
      severity: 'major',
      claim: 'Two concurrent requests both pass the balance check, and refund more than the order total.',
      location: 'refund()',
      rationale: 'Both read the same order.refunded before either writes it. Check and add in one conditional UPDATE.',
      quote: 'if (amount > remaining)',
    },
  ],
};

const beta: ScriptedReview = {
  overall: 'Nothing ties an order to the caller, and the query is open to injection. Both let a stranger move money.',
  findings: [
    {
      severity: 'blocker',
      claim: "Any signed-in user can refund anyone's order: ownership is never checked.",
      location: 'refund()',
      rationale: '`user` is only written to the refunds table. Compare it with the owner of the order before paying.',
      quote: "if (!order) throw new Error('No such order');",
    },
    {
      ...QUERY,
      severity: 'blocker',
      claim: 'The query is built from orderId with a template string, which allows SQL injection.',
      rationale: 'A UNION can return a made-up row with any total and chargeId.',
    },
    {
      severity: 'minor',
      claim: 'Pagination is off by one, and skips the first twenty rows.',
      location: 'listRefunds()',
      rationale: 'The offset is the page times the page size.',
      quote: 'const offset = (Math.max(page, 1) - 1) * PAGE_SIZE;',
    },
  ],
};

const gamma: ScriptedReview = {
  overall: 'The payment call is fire-and-forget, the lookup is injectable, and card data reaches the logs.',
  findings: [
    {
      severity: 'major',
      claim: "The customer's card number is written to the log.",
      location: 'refund()',
      rationale: 'Card numbers in logs break PCI DSS.',
      quote: "console.log('Refunding card', order.cardNumber);",
    },
    {
      ...PAYMENT,
      severity: 'major',
      claim: 'Missing await on gateway.refund: a failed refund is still recorded.',
      rationale: 'The customer gets no money, and cannot try again because the order counts as refunded.',
    },
    {
      ...QUERY,
      severity: 'major',
      claim: 'orderId is put into the SQL query unescaped, so injection is possible.',
      rationale: 'It comes straight from the request body.',
    },
  ],
};

/** In bench order, so the findings are A1 to C3. */
export const REVIEWS: Record<string, ScriptedReview> = { alpha, beta, gamma };
