import type { VNode } from 'preact';
import { type Block, parseProse, parseSpans } from '../prose.ts';

export function Inline({ text }: { text: string }): VNode {
  const spans = parseSpans(text).map((span) => {
    if (span.kind === 'text') return span.text;
    return span.kind === 'code' ? <code>{span.text}</code> : <strong>{span.text}</strong>;
  });
  return <>{spans}</>;
}

function proseBlock(block: Block): VNode {
  if (block.kind === 'list') {
    const items = block.items.map((item) => (
      <li>
        <Inline text={item} />
      </li>
    ));
    return block.start === undefined ? <ul>{items}</ul> : <ol start={block.start}>{items}</ol>;
  }
  if (block.kind === 'table') {
    return (
      <div class="scroller">
        <table>
          <thead>
            <tr>
              {block.head.map((cell) => (
                <th>
                  <Inline text={cell} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {block.rows.map((row) => (
              <tr>
                {row.map((cell) => (
                  <td>
                    <Inline text={cell} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    );
  }
  if (block.kind === 'code') return <pre>{block.text}</pre>;
  return (
    <p class={block.kind === 'heading' ? 'subhead' : undefined}>
      <Inline text={block.text} />
    </p>
  );
}

export function Prose({ text }: { text: string }): VNode {
  return <div class="prose">{parseProse(text).map(proseBlock)}</div>;
}
