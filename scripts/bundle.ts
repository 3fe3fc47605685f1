import { chmodSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Metafile, type OutputFile, transform } from 'esbuild';
import { licenceNotices } from './licence-notices.ts';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const TARGET = 'node20.19';
const LIBRARY_CHUNK_CHARS = 200_000;

/** What package.json exports, by each one's name in dist. */
export const LIBRARY_ENTRIES = {
  index: 'src/index.ts',
  machines: 'src/library/machines.ts',
  testing: 'src/library/testing.ts',
};

/** Each file in src/entries is a program or thread that starts by itself, and keeps its name in dist. */
function entryPoints(): Record<string, string> {
  const entries = readdirSync(join(root, 'src/entries')).map((file) => [
    file.replace(/\.ts$/, ''),
    `src/entries/${file}`,
  ]);
  return {
    ...Object.fromEntries(entries),
    ...LIBRARY_ENTRIES,
    // Piscina starts its threads from a worker.js beside its own code.
    worker: 'node_modules/piscina/dist/worker.js',
  };
}

/**
 * A command loads up to a hundred small chunks, and Node's `require` takes a fraction of the time that its ES module
 * loader does. esbuild splits only ES modules, so each chunk is converted afterwards.
 */
async function writeAsCommonJs({ path, text }: OutputFile): Promise<void> {
  const { code } = await transform(text, {
    format: 'cjs',
    platform: 'node',
    target: TARGET,
    minifyWhitespace: true,
    // Only libraries fill chunks this large. Ours keep their names, for the sake of stack traces.
    minifyIdentifiers: text.length > LIBRARY_CHUNK_CHARS,
    supported: { 'dynamic-import': false },
    define: {
      'import.meta.dirname': '__dirname',
      'import.meta.filename': '__filename',
      'import.meta.url': '__filename',
    },
    logOverride: { 'empty-import-meta': 'error' },
  });
  writeFileSync(path, code);
}

/** Each entry of the library is an ES module with the same names, and no `default` beside them. */
function writeLibraryEntries({ outputs }: Metafile): void {
  for (const entry of Object.keys(LIBRARY_ENTRIES)) {
    const names = outputs[`dist/${entry}.js`]?.exports ?? [];
    writeFileSync(join(dist, `${entry}.mjs`), `export { ${names.join(', ')} } from './${entry}.js';\n`);
  }
}

export async function bundle(): Promise<void> {
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist);
  const common = { absWorkingDir: root, bundle: true, format: 'esm', metafile: true, logLevel: 'error' } as const;
  const [program, page] = await Promise.all([
    build({
      ...common,
      entryPoints: entryPoints(),
      outdir: dist,
      write: false,
      platform: 'node',
      target: TARGET,
      mainFields: ['module', 'main'],
      external: ['@napi-rs/nice'],
      splitting: true,
      chunkNames: '[name]-[hash]',
      minifySyntax: true,
    }),
    build({
      ...common,
      entryPoints: { page: 'src/web/page/main.tsx' },
      outdir: join(dist, 'web'),
      target: 'es2022',
      minify: true,
    }),
  ]);
  await Promise.all(program.outputFiles.map(writeAsCommonJs));
  writeFileSync(join(dist, 'package.json'), '{ "type": "commonjs" }\n');
  writeLibraryEntries(program.metafile);
  const inputs = Object.keys({ ...program.metafile.inputs, ...page.metafile.inputs });
  writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), licenceNotices(root, inputs));
  chmodSync(join(dist, 'cli.js'), 0o755);
}
