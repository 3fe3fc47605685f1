import fc from 'fast-check';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { jsonConfig } from '../../src/features/hosts/json-config.ts';
import { tomlConfig } from '../../src/features/hosts/toml-config.ts';

const server = { command: 'C:\\Program Files\\nodejs\\node.exe', args: ['/opt/ami "cus"/cli.js', 'mcp'] };

describe('a JSON config', () => {
  test('gains the entry and gives it back, byte for byte, whatever else it holds', () => {
    const members = fc.dictionary(fc.stringMatching(/^[b-z]{1,8}$/), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 3 });
    const config = fc.tuple(members, fc.option(members), fc.constantFrom(0, 2, 4, '\t'), fc.boolean());
    const property = fc.property(config, ([settings, servers, indent, commented]) => {
      const plain = JSON.stringify(
        servers ? { ...settings, mcpServers: { other: {}, ...servers } } : settings,
        null,
        indent,
      );
      const text = commented ? plain.replaceAll('\n', ' // a remark, with "quotes" }\n') : plain;
      const added = jsonConfig.set(text, server);
      const before = JSON.parse(plain);
      expect(parseJsonc(added)).toEqual({ ...before, mcpServers: { ...before.mcpServers, amicus: server } });
      expect(jsonConfig.remove(added)).toBe(text);
    });
    fc.assert(property, { seed: 8, numRuns: 300 });
  });

  test.each([
    ['last', '{"mcpServers":{\n"a":{}, // about a\n"amicus":{}\n}}', '{"mcpServers":{\n"a":{} // about a\n}}'],
    [
      'between',
      '{"mcpServers":{"a":{}, /* x */ "amicus":{} /* y */, "b":{}}}',
      '{"mcpServers":{"a":{}, /* x */  /* y */ "b":{}}}',
    ],
    ['after a comment', '{"mcpServers":{"a":{}, // x\n"amicus":{}}}', '{"mcpServers":{"a":{} // x\n}}'],
    ['beside comments alone', '{"mcpServers":{\n// x\n"amicus":{},\n}}', '{"mcpServers":{\n// x\n}}'],
  ])('loses an entry that stands %s, and no comment', (_place, text, expected) => {
    expect(jsonConfig.remove(text)).toBe(expected);
  });

  test('keeps the other settings and the comments of an entry that it changes', () => {
    const text = '{"mcpServers":{"amicus":{"command":"npx", // old\n"env":{"KEY":"v"}}}}';
    const changed = jsonConfig.set(text, server);
    expect(parseJsonc(changed).mcpServers.amicus).toEqual({ ...server, env: { KEY: 'v' } });
    expect(changed).toContain('// old');
  });

  test.each([
    ['{\n"a": 1\n"b": 2}', 'line 3'],
    ['[]', 'does not hold an object'],
    ['{"mcpServers":[]}', 'servers by name'],
    ['{"mcpServers":{"amicus":"x"}}', 'does not describe a server'],
  ])('is refused when it is %j', (text, cause) => {
    expect(() => jsonConfig.set(text, server)).toThrow(cause);
  });
});

describe('a TOML config', () => {
  const foreign = `# my settings
model = "gpt" # the usual
instructions = """
[mcp_servers.amicus]
command = "not a setting"
"""
matrix = [
  [1, 2],
  [3],
]

[mcp_servers.other]
command = "other"
`;

  test.each(['', foreign])('gains the entry and gives it back, byte for byte', (text) => {
    const added = tomlConfig.set(text, server);
    expect(added.startsWith(text)).toBe(true);
    expect((parseToml(added) as any).mcp_servers.amicus).toEqual(server);
    expect(tomlConfig.remove(added)).toBe(text);
  });

  const older = `[ mcp_servers."amicus" ] # mine
command = "npx"
args = [
  "-y",
  "amicus",
]
# slow machine
startup_timeout_sec = 30

[mcp_servers.amicus.env]
command = "a variable"

# about the next table
[profiles.work]
command = "x"
`;

  test('keeps the other settings and the comments of an entry that it changes', () => {
    const changed = tomlConfig.set(older, server);
    expect(parseToml(changed)).toEqual({
      mcp_servers: { amicus: { ...server, startup_timeout_sec: 30, env: { command: 'a variable' } } },
      profiles: { work: { command: 'x' } },
    });
    for (const comment of ['# mine', '# slow machine', '# about the next table']) expect(changed).toContain(comment);
  });

  test('loses the entry with its sub-tables, and keeps the comments around them', () => {
    expect(tomlConfig.remove(older)).toBe('# slow machine\n\n# about the next table\n[profiles.work]\ncommand = "x"\n');
  });

  test('is refused when it is broken, or when an edit would not give the right result', () => {
    expect(() => tomlConfig.set('a = 1\nb = ', server)).toThrow('line 2');
    const inline = 'mcp_servers = { amicus = { command = "x" }, other = { command = "y" } }\n';
    expect(() => tomlConfig.set(inline, server)).toThrow('not written as tables');
    expect(() => tomlConfig.remove(inline)).toThrow('not written as tables');
  });
});
