// The pull request story, with every request and reply checked against GitHub's published descriptions of its API.
// Those take hundreds of megabytes, and the Action installs this project's packages on each run, so they are not among them.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import Ajv from 'ajv';
import { beforeAll, expect, test } from 'vitest';
import type { Exchange } from '../action/github-stand-in.ts';
import { playStory } from '../action/story.ts';
import { reviewedPull, TAX } from '../action/support.ts';
import { CACHE, install } from './support/programs.ts';

const PREFIX = join(CACHE, 'github-api');
const DESCRIPTION = join(PREFIX, 'node_modules', '@octokit', 'openapi', 'generated', 'api.github.com.json');
const PLACEHOLDERS = { string: 'x', integer: 1, number: 1, boolean: false, array: [] };

let api: any;
let ajv: Ajv;
let graphqlErrors: (query: string) => unknown[];

beforeAll(() => {
  if (!existsSync(DESCRIPTION)) {
    install('npm', ['install', '--prefix', PREFIX, '@octokit/openapi@24', '@octokit/graphql-schema@16', 'graphql@16']);
  }
  // Ajv refuses `nullable` without a type.
  api = JSON.parse(readFileSync(DESCRIPTION, 'utf8'), (_, value) =>
    value?.nullable === true && !value.type ? { anyOf: [{ type: 'null' }, { ...value, nullable: undefined }] } : value,
  );
  ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false, allErrors: true });
  const { buildClientSchema, parse, validate } = createRequire(join(PREFIX, 'index.js'))('graphql');
  const introspection = readFileSync(join(PREFIX, 'node_modules', '@octokit', 'graphql-schema', 'schema.json'), 'utf8');
  const schema = buildClientSchema(JSON.parse(introspection), { assumeValid: true });
  graphqlErrors = (query) => validate(schema, parse(query));
});

const resolved = (node: any) =>
  node?.$ref
    ? node.$ref
        .split('/')
        .slice(1)
        .reduce((at, key) => at[key], api)
    : node;

/** The schema itself, or the first of its alternatives that is an object. */
function shapeOf(node: any) {
  const schema = resolved(node);
  return (
    (schema.oneOf ?? schema.anyOf)
      ?.map(resolved)
      .find((each) => each.properties && each.title !== 'Content Directory') ?? schema
  );
}

/** Adds the required fields that the stand-in leaves out, and reports those that GitHub does not have. */
function completed(node: any, given: any, report: (problem: string) => void): any {
  const schema = shapeOf(node);
  if (Array.isArray(given)) return given.map((item) => completed(schema.items, item, report));
  if (given === undefined && resolved(node).nullable) return null;
  if (given === null || !schema.properties)
    return given === undefined ? (schema.enum?.[0] ?? PLACEHOLDERS[schema.type] ?? {}) : given;
  const keys = [...new Set([...(schema.required ?? []), ...Object.keys(given ?? {})])];
  for (const key of keys) if (!schema.properties[key]) report(`has no field ${key}`);
  return Object.fromEntries(keys.map((key) => [key, completed(schema.properties[key] ?? {}, given?.[key], report)]));
}

function operationOf({ method, url }: Exchange) {
  const matches = (template: string) =>
    new RegExp(`^${template.replace('{path}', '.+').replace(/{[^}]+}/g, '[^/]+')}$`).test(url.pathname);
  const templates = Object.keys(api.paths).filter((each) => api.paths[each][method.toLowerCase()] && matches(each));
  return api.paths[templates.sort((a, b) => a.split('{').length - b.split('{').length)[0]]?.[method.toLowerCase()];
}

function checker() {
  const problems: string[] = [];
  const operations = new Set<string>();
  const validators = new Map();
  function conform(exchange: Exchange) {
    const { method, url, body, status, content } = exchange;
    const report = (problem: unknown) => void problems.push(`${method} ${url.pathname}: ${problem}`);
    if (url.pathname === '/graphql') {
      graphqlErrors(body.query).forEach(report);
      return content;
    }
    const operation = operationOf(exchange);
    if (!operation) return report('is no operation') ?? content;
    operations.add(operation.operationId);
    const check = (schema: object, value: unknown) => {
      if (!validators.has(schema)) validators.set(schema, ajv.compile({ ...schema, components: api.components }));
      if (!validators.get(schema)(value)) report(ajv.errorsText(validators.get(schema).errors));
    };
    const parameters = (operation.parameters ?? []).map((each) => resolved(each).name);
    for (const name of url.searchParams.keys()) if (!parameters.includes(name)) report(`has no parameter ${name}`);
    if (body) {
      const { schema } = operation.requestBody.content['application/json'];
      check(schema, body);
      completed(schema, body, report);
    }
    const reply = resolved(operation.responses[status]);
    if (!reply) report(`never answers ${status}`);
    const schema = reply?.content?.['application/json']?.schema;
    // A diff is text, which the description does not cover.
    if (!schema || typeof content === 'string') return content;
    const whole = completed(schema, content, report);
    check(schema, whole);
    return whole;
  }
  return { problems, operations, conform };
}

test("the story holds with requests and replies that fit GitHub's descriptions", async () => {
  const { problems, operations, conform } = checker();
  await playStory({ conform }).finally(() => expect([...new Set(problems)]).toEqual([]));
  expect([...operations]).toEqual(
    expect.arrayContaining(['pulls/create-review', 'actions/re-run-workflow-failed-jobs']),
  );
});

test('so does posting a thread alone', async () => {
  const { problems, conform } = checker();
  const { github, check } = await reviewedPull(undefined, { conform });
  github.refuse = (request) => (request === 'POST /pulls/7/reviews' ? 422 : undefined);
  github.push({ 'tax.js': TAX });
  await check();
  expect([problems, github.threads().length]).toEqual([[], 1]);
});

test('the check finds a wrong request and a wrong reply', () => {
  const { problems, conform } = checker();
  const url = new URL('http://127.0.0.1/repos/acme/shop/pulls/7/reviews');
  conform({ method: 'POST', url, body: { event: 'PRAISE', mood: 1 }, status: 200, content: { id: 'one' } });
  expect(problems).toEqual(
    [/event must be equal/, /no field mood/, /id must be integer/].map((each) => expect.stringMatching(each)),
  );
});
