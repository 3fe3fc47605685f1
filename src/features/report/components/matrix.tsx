import type { VNode } from 'preact';
import { shorten } from '../../../domain/text/plain.ts';
import { STANCE_LABELS } from '../view/issues.ts';
import { MATRIX_LEGEND, type Matrix, type MatrixCell, type MatrixRow } from '../view/matrix.ts';
import { Scroller, Section, SeverityTag, toneOf } from './marks.tsx';

const UNBROKEN_LEGEND = MATRIX_LEGEND.replace(/(?<!·) /g, '\u00a0');

interface MatrixProps {
  matrix: Matrix;
  /** With it, each vote is a button. Without, its reason is a tooltip and each finding links to its issue. */
  onOpen?: (row: MatrixRow, cell: MatrixCell) => void;
}

function Cell({ row, cell, onOpen }: { row: MatrixRow; cell: MatrixCell } & Pick<MatrixProps, 'onOpen'>): VNode {
  if (!cell.vote) return <td class="vote">{cell.mark}</td>;
  const stance = `${cell.judge} ${STANCE_LABELS[cell.vote]}`;
  const tone = toneOf(cell.vote);
  return (
    <td class="vote">
      {onOpen ? (
        <button type="button" class={tone} aria-label={`${row.id}: ${stance}`} onClick={() => onOpen(row, cell)}>
          {cell.mark}
        </button>
      ) : (
        <span class={tone} title={`${stance}${cell.reason && `: ${cell.reason}`}`}>
          {cell.mark}
        </span>
      )}
    </td>
  );
}

export function VoteMatrix({ matrix, onOpen }: MatrixProps): VNode | null {
  if (matrix.rows.length === 0) return null;
  return (
    <Section id="matrix" title="Vote matrix" lead={UNBROKEN_LEGEND}>
      <Scroller label="Votes on each finding">
        <table class={matrix.judges.length > 5 ? 'matrix crowded' : 'matrix'}>
          <thead>
            <tr>
              <th>Finding</th>
              <th>Severity</th>
              <th class="raiser">Raiser</th>
              {matrix.judges.map((judge) => (
                <th class="vote">
                  <span>{judge}</span>
                </th>
              ))}
              <th>Tier</th>
              <th>Decision</th>
            </tr>
          </thead>
          <tbody>
            {matrix.rows.map((row) => (
              <tr key={row.id}>
                <th scope="row" title={row.claim}>
                  {row.issueId && !onOpen ? <a href={`#${row.issueId}`}>{row.id}</a> : <b>{row.id}</b>}{' '}
                  <span class="claim">{shorten(row.claim.replaceAll('`', ''), 100)}</span>
                </th>
                <td>
                  <SeverityTag severity={row.severity} />
                </td>
                <td class="raiser">{row.raiser}</td>
                {row.cells.map((cell) => (
                  <Cell row={row} cell={cell} onOpen={onOpen} />
                ))}
                <td>{row.tier}</td>
                <td>{row.decision}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </Section>
  );
}
