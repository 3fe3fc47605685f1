import type { VNode } from 'preact';
import type { ProofView } from '../view/proof.ts';

function Listing({ title, note, text }: { title: string; note: string; text: string }): VNode {
  return (
    <figure class="excerpt listing">
      <figcaption>
        <span class="place">{title}</span>
        <span>{note}</span>
      </figcaption>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a block that scrolls has to take the focus */}
      <pre tabIndex={0}>{text}</pre>
    </figure>
  );
}

/** It has no sign, since a cross or a tick beside "reproduced" can be read either way. */
export function ProofLabel({ proof: { status, label } }: { proof: ProofView }): VNode {
  return <b class={status === 'reproduced' ? 'bad' : 'quiet'}>{label}</b>;
}

export function ProofDetails({ proof }: { proof: ProofView }): VNode {
  const { reason, caveat, prover, files, command, output, runs } = proof;
  return (
    <div class="proof">
      <p>
        <b>Proof:</b> {reason} <span class="caveat">{caveat}</span>
      </p>
      {files.map(({ path, content }) => (
        <Listing title={path} note={`script by ${prover}`} text={content} />
      ))}
      {command && <Listing title={`$ ${command}`} note="output on the reviewed code" text={output || '(no output)'} />}
      {runs.length > 0 && <p class="caveat">Runs in the sandbox: {runs.join(' · ')}</p>}
    </div>
  );
}
