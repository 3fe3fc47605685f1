// What a file's name says about its content.

function extensions(list: string): RegExp {
  return new RegExp(`\\.(?:${list.trim().split(/\s+/).join('|')})$`, 'i');
}

const CODE = extensions(`
  [cm]?[jt]sx? vue svelte astro py[iwx]? rb rake erb php phtml p[lm] lua r jl go rs zig nim v d c cc cpp cxx h hh hpp
  m mm swift java kts? scala groovy gradle cs cshtml razor fsx? vb vbs bas pas dart exs? erl hrl hs ml mli clj[cs]? el
  lisp sol asm s f90 sql ps[md]?1 proto graphql tf bicep nix`);
const SCRIPT = extensions('sh bash zsh fish ksh bat cmd mk cmake');
const SETTINGS = extensions('ya?ml toml ini cfg conf properties');
const PROSE_OR_DATA = extensions('md mdx rst txt csv tsv jsonl? snap svg po log');
const DOCUMENT = extensions('md mdx markdown rst txt text adoc asciidoc org tex pdf');
const BARE_DOCUMENT = /(?:^|\/)(?:README|CHANGELOG|CONTRIBUTING|LICEN[CS]E|NOTES|TODO)$/;
/** Programs read these, whatever their extension says. */
const NOT_PROSE = /(?:^|\/)(?:CMakeLists|robots|(?:[\w.-]*[-_])?(?:requirements|constraints)(?:[-_./][\w.-]*)?)\.txt$/;
const MARKUP = extensions('html? xml xaml css scss less csproj props targets resx rc reg');
const BUILD_FILE = /(?:^|\/)(?:(?:Docker|Container|Make|Gem|Rake|Jenkins)file|Dockerfile\.[\w.-]+)$/;

const TEST_FILE = /(?:^|\/)(?:tests?|specs?|__tests__|fixtures|testdata)\/|[._](?:test|spec)\.\w+$|(?:^|\/)test_/;

/** In a programming language, a word with no quotes round it is a name, not a value. */
export function isProgramPath(path: string): boolean {
  return CODE.test(path);
}

/** In settings and shell scripts, a word with no quotes round it is a value. */
export function isSettingsPath(path: string): boolean {
  return SETTINGS.test(path) || SCRIPT.test(path) || BUILD_FILE.test(path);
}

/** Whether the file holds something that runs. */
export function isCodePath(path: string): boolean {
  return CODE.test(path) || SCRIPT.test(path) || BUILD_FILE.test(path);
}

export function isProseOrDataPath(path: string): boolean {
  return PROSE_OR_DATA.test(path);
}

/** Whether the file is written for people to read, as a plan or a specification is. */
export function isDocumentPath(path: string): boolean {
  return (DOCUMENT.test(path) || BARE_DOCUMENT.test(path)) && !NOT_PROSE.test(path);
}

export function isPdfPath(path: string): boolean {
  return /\.pdf$/i.test(path);
}

export function isTextPath(path: string): boolean {
  return isCodePath(path) || SETTINGS.test(path) || MARKUP.test(path) || PROSE_OR_DATA.test(path);
}

export function isTestPath(path: string): boolean {
  return TEST_FILE.test(path);
}
