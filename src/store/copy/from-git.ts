// Copies the index or a revision. Blobs are read raw, so no hook or filter runs and nothing that git-crypt guards is decrypted.
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { badArgs } from '../../domain/errors.ts';
import type { CopyWriter } from './copy-writer.ts';
import { gitEntries, gitOutput } from './git-output.ts';

interface Blob {
  mode: string;
  id: string;
  path: string;
}

interface Sink {
  write(bytes: Buffer): void;
  close(): void;
}

const LINK_MODE = '120000';
const EXECUTABLE_MODE = '100755';
const NEWLINE = 10;

// "<mode> blob <id>\t<path>" in a tree and "<mode> <id> <stage>\t<path>" in the index, where stage 2 is our side of a conflict.
const BLOB_ENTRY = /^(1[02]0\d{3}) (?:blob )?([0-9a-f]+)(?: [02])?\t(.*)$/s;

async function listBlobs(writer: CopyWriter, source: 'index' | { revision: string }): Promise<Blob[]> {
  const args =
    source === 'index' ? ['ls-files', '-z', '--stage'] : ['ls-tree', '-z', '-r', '--end-of-options', source.revision];
  return (await gitEntries(writer.original, args)).flatMap((entry) => {
    const [, mode, id, path] = BLOB_ENTRY.exec(entry) ?? [];
    return mode && id && path && !writer.isLeftOut(path) ? [{ mode, id, path }] : [];
  });
}

function sinkFor(writer: CopyWriter, { mode, path }: Blob): Sink {
  if (mode === LINK_MODE) {
    const chunks: Buffer[] = [];
    return { write: (bytes) => chunks.push(bytes), close: () => writer.addLink(path, `${Buffer.concat(chunks)}`) };
  }
  const file = openSync(writer.prepare(path), 'w', mode === EXECUTABLE_MODE ? 0o777 : 0o666);
  return { write: (bytes) => writeFileSync(file, bytes), close: () => closeSync(file) };
}

/** Submodules are left out, as they are from a new work tree. */
export async function copyFromGit(writer: CopyWriter, source: 'index' | { revision: string }): Promise<void> {
  const blobs = await listBlobs(writer, source);
  const ids = blobs.map(({ id }) => `${id}\n`).join('');
  let next = 0;
  let header = '';
  let open: { sink: Sink; left: number } | undefined;
  try {
    // For each id, git prints its size on a line, then its bytes and a newline.
    for await (let chunk of gitOutput(writer.original, ['cat-file', '--buffer', '--batch=%(objectsize)'], ids)) {
      writer.signal?.throwIfAborted();
      while (chunk.length > 0) {
        if (open) {
          const bytes = chunk.subarray(0, open.left);
          if (bytes.length > 0) open.sink.write(bytes);
          open.left -= bytes.length;
          if (chunk.length === bytes.length) break;
          open.sink.close();
          open = undefined;
          chunk = chunk.subarray(bytes.length + 1);
          continue;
        }
        const end = chunk.indexOf(NEWLINE);
        header += chunk.toString('latin1', 0, end < 0 ? undefined : end);
        if (end < 0) break;
        const blob = blobs[next++] as Blob;
        const size = Number(header);
        if (Number.isNaN(size))
          throw badArgs(`git does not have the content of ${blob.path}.`, 'Run git fetch, then try again.');
        writer.count(blob.path, size);
        open = { sink: sinkFor(writer, blob), left: size };
        header = '';
        chunk = chunk.subarray(end + 1);
      }
    }
  } finally {
    open?.sink.close();
  }
}
