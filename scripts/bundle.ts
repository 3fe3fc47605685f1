import { chmodSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as esbuild from 'esbuild';
import { build, type OutputChunk } from 'rolldown';
import { licenceNotices } from './licence-notices.ts';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');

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

/** CommonJS, since a command loads up to a hundred small chunks, and `require` is much faster than Node's ES module loader. */
async function bundleProgram(): Promise<OutputChunk[]> {
  const { output } = await build({
    cwd: root,
    input: entryPoints(),
    platform: 'node',
    external: ['@napi-rs/nice'],
    resolve: { mainFields: ['module', 'main'] },
    transform: { target: 'node20.19' },
    output: {
      dir: dist,
      format: 'cjs',
      dynamicImportInCjs: false,
      comments: false,
      // Functions and classes keep their names, for the sake of stack traces.
      minify: { compress: { keepNames: { function: true, class: true } }, mangle: { keepNames: true } },
    },
  });
  return output.filter((file) => file.type === 'chunk');
}

/** Gives the files that went into it. esbuild makes this one, because it also bundles style sheets. */
async function bundlePage(): Promise<string[]> {
  const { metafile } = await esbuild.build({
    absWorkingDir: root,
    entryPoints: { page: 'src/web/page/main.tsx' },
    outdir: join(dist, 'web'),
    bundle: true,
    format: 'esm',
    target: 'es2022',
    minify: true,
    metafile: true,
    logLevel: 'error',
  });
  return Object.keys(metafile.inputs);
}

/** Each entry of the library is an ES module with the same names, and no `default` beside them. */
function writeLibraryEntries(chunks: readonly OutputChunk[]): void {
  for (const { name, exports } of chunks.filter((chunk) => chunk.isEntry && chunk.name in LIBRARY_ENTRIES)) {
    writeFileSync(join(dist, `${name}.mjs`), `export { ${exports.join(', ')} } from './${name}.js';\n`);
  }
}

export async function bundle(): Promise<void> {
  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist);
  const [chunks, pageInputs] = await Promise.all([bundleProgram(), bundlePage()]);
  writeFileSync(join(dist, 'package.json'), '{ "type": "commonjs" }\n');
  writeLibraryEntries(chunks);
  const inputs = chunks.flatMap(({ moduleIds }) => moduleIds.map((id) => relative(root, id).replaceAll('\\', '/')));
  writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), licenceNotices(root, [...inputs, ...pageInputs]));
  chmodSync(join(dist, 'cli.js'), 0o755);
}
