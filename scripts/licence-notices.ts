import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

interface BundledPackage {
  name: string;
  version: string;
  license: string;
  repository?: string;
  /** Of its licence and notice files. Empty when it was published without any. */
  text: string;
}

function readPackage(directory: string): BundledPackage {
  const { name, version, license, repository } = JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
  const files = readdirSync(directory).filter((file) => /^(?:licen[cs]e|copying|notice)/i.test(file));
  const text = files.map((file) => readFileSync(join(directory, file), 'utf8').trim()).join('\n\n');
  return { name, version, license, repository: repository?.url ?? repository, text };
}

/** Code that a package has bundled from elsewhere, without its notice. */
const INNER_NOTICES: Partial<Record<string, string>> = {
  unpdf:
    '\nIt contains PDF.js, copyright Mozilla Foundation, under the Apache License 2.0: https://www.apache.org/licenses/LICENSE-2.0\n',
};

/** A package that was published without its licence file gets that of another from the same repository. */
function licenceText(own: BundledPackage, all: readonly BundledPackage[]): string {
  const isSibling = ({ text, repository, license }: BundledPackage): boolean =>
    text !== '' && repository !== undefined && repository === own.repository && license === own.license;
  const text = own.text || all.find(isSibling)?.text;
  if (!text) throw new Error(`${own.name} ${own.version} has no licence text, so it cannot be bundled.`);
  return text;
}

/** The text of THIRD-PARTY-NOTICES.txt, for a bundle of the files `inputs`, which are relative to `root`. */
export function licenceNotices(root: string, inputs: readonly string[]): string {
  const directories = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const packages = [...directories].sort().map((directory) => readPackage(join(root, directory)));
  const notices = packages.map(
    (own) =>
      `${own.name} ${own.version} (${own.license})\n\n${licenceText(own, packages)}\n${INNER_NOTICES[own.name] ?? ''}`,
  );
  return notices.join(`\n${'-'.repeat(80)}\n`);
}
