import { describe, expect, it } from 'vitest';
import { isCredentialPath } from '../../src/domain/credential-files.ts';
import { maskSecrets } from '../../src/domain/mask-secrets.ts';

describe('credential files', () => {
  it.each([
    '.env',
    'api/.env.production',
    '.envrc',
    'deploy/prod.env',
    'C:\\app\\.ENV',
    'certs/server.key. ',
    'tls.pem.bak',
    'id_ed25519',
    '/home/me/.ssh/work',
    '.aws/credentials',
    '.npmrc',
    'config/secrets.yml',
    '.git/config',
    'terraform.tfstate.backup',
  ])('%s is one', (path) => expect(isCredentialPath(path)).toBe(true));

  it.each([
    'src/env.ts',
    'src/credentials.ts',
    'src/credentials',
    'docs/secrets.md',
    'id_rsa.pub',
    'app.env.ts',
    '.aws/deploy.py',
    '.azure/pipelines.yml',
  ])('%s is not one', (path) => expect(isCredentialPath(path)).toBe(false));
});

describe('masking', () => {
  // Built in pieces, so that secret scanners leave this file alone.
  const random = 'a1B2c3D4e5F6g7H8i9J0'.repeat(2);

  it.each([
    [`use("sk-ant-api03-${random}")`, 'use("[masked]")'],
    [`ghp_${random} AKIA${'A1B2'.repeat(4)}`, '[masked] [masked]'],
    ['postgres://app:hunter2@db/main', 'postgres://app:[masked]@db/main'],
    [`Authorization: Bearer ${random}`, 'Authorization: Bearer [masked]'],
    ['const dbPassword = "c0rrect-horse";', 'const dbPassword = "[masked]";'],
    [`{"client_secret": "${random}"}`, '{"client_secret": "[masked]"}'],
    [`AWS_SECRET_ACCESS_KEY=${random}\nnext`, 'AWS_SECRET_ACCESS_KEY=[masked]\nnext'],
    ['  password: hunter2hunter2', '  password: [masked]'],
  ])('hides the secret in %j', (text, masked) => expect(maskSecrets(text)).toBe(masked));

  it.each([
    'const token = sha256Digest;',
    'const token = await readToken2(user);',
    'password: string;',
    'apiKey: process.env.API_KEY_2,',
    'secret = "{{ vault_secret_1 }}"',
    'class="sk-folding-cube-2-large-variant"',
    'https://example.com:8080/a@b',
    'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return parse(pem);',
  ])('leaves %j alone', (text) => expect(maskSecrets(text)).toBe(text));

  it('hides a private key and keeps the number of lines', () => {
    const key = (body) => `-----BEGIN RSA PRIVATE KEY-----\n${body}\n-----END RSA PRIVATE KEY-----\nafterwards`;
    expect(maskSecrets(key(`${random}\nAb3d==`))).toBe(key('[masked]\n[masked]'));
  });

  it('hides known secrets of any shape, but not one as short as a word', () => {
    expect(maskSecrets('plain.words+here via ollama', ['plain.words+here', 'ollama'])).toBe('[masked] via ollama');
  });
});

describe('secrets are masked, and code is not', () => {
  const line = (seed) => `${seed}q8Zr3LmX0vB7nT5k+W2/yHc9`.repeat(3).slice(0, 64);
  const pem = (kind, body) => `-----BEGIN ${kind}-----\n${body}\n-----END ${kind}-----`;

  it.each([
    ['a.py', 'password = "CorrectHorseBatteryStaple"', 'CorrectHorseBatteryStaple'],
    ['a.py', 'PASSPHRASE = "correct horse battery staple"', 'correct horse battery staple'],
    ['a.js', "connect({ user: 'app', password: 'swordfish' })", 'swordfish'],
    ['a.js', 'const JWT_SECRET = "SuperSecretPassword!";', 'SuperSecretPassword!'],
    ['a.go', 'dbPass := "Tr0ub4dor&3"', 'Tr0ub4dor&3'],
    ['a.cs', 'Open("Server=db;Password=hunter2x;Pooling=true")', 'hunter2x'],
    ['a.rb', 'post("token=9f8a7b6c5d4e&scope=read")', '9f8a7b6c5d4e'],
    ['a.yml', '  password: CorrectHorseBatteryStaple', 'CorrectHorseBatteryStaple'],
    ['a.sh', 'export DB_PASSWORD=CorrectHorseBatteryStaple', 'CorrectHorseBatteryStaple'],
    ['a.js', `use("lin_api_${'aB3d'.repeat(10)}") // secretlint-disable-line`, `lin_api_${'aB3d'.repeat(10)}`],
    ['a.sh', `docker login -p dckr_pat_${'aB3'.repeat(9)}`, `dckr_pat_${'aB3'.repeat(9)}`],
  ])('in %s, %j loses its secret', (path, text, secret) =>
    expect(maskSecrets(text, [], path)).toBe(text.replace(secret, '[masked]')),
  );

  it.each([
    ['a.ts', 'interface Keys { privateKey: Uint8Array; token: OAuth2Token }'],
    ['', 'interface Keys { privateKey: Uint8Array; token: OAuth2Token }'],
    ['a.py', 'sign(\n    private_key=ed25519_private\n)'],
    ['a.rs', 'use crate::token::Ed25519Signer;'],
    ['a.ts', 'const ACCESS_TOKEN = "access_token", CSRF_TOKEN = "X-CSRF-Token", secret = "DB_SECRET_NAME";'],
    ['a.ts', 'const labels = { password: "Passwort", resetPassword: "/auth/reset", newPassword: "Enter a password" };'],
    ['a.ts', 'const url = "?password=" + encodeURIComponent(word) + "&next=1";'],
    ['a.ts', 'if (token === "Identifier2") return { token: "Identifier" };'],
    ['a.ts', 'parse("http://[2001:db8::1]:8080@host"); parse("http://localhost:3000?to=a@b");'],
    ['a.yml', 'existingSecret: postgres-creds\nid-token: write\npassword: $DB_PASSWORD_2'],
    ['a.py', pem('PUBLIC KEY', `${line('a')}\n${line('b')}`)],
    ['a.py', `${line('a')}\n${line('b')}\n-----END CERTIFICATE-----`],
    ['a.py', `IMAGE = """\n${line('a')}\n${line('b')}\n"""`],
  ])('in %j, %j stays as it is', (path, text) => expect(maskSecrets(text, [], path)).toBe(text));

  it('masks the part of a private key that a diff shows', () => {
    const middle = `${line('a')}\n${line('b')}`;
    expect(maskSecrets(middle)).toBe('[masked]\n[masked]');
    const end = '\n-----END PRIVATE KEY-----\nrun()';
    expect(maskSecrets(`${middle}\nAb3d${end}`)).toBe(`[masked]\n[masked]\n[masked]${end}`);
  });

  it('does not let key markers hide the code between them', () => {
    expect(maskSecrets(pem('PRIVATE KEY', `// ${line('a')}\neval(request.body);`))).toContain('eval(request.body);');
  });
});

describe('the ways in which languages give a name its value', () => {
  const secret = 'Xk9fP2qLm7Zr4TvB8nWc';

  it.each([
    ['a.java', 'source.setPassword("%");'],
    ['a.kt', 'val password: String? = "%"'],
    ['a.rs', 'const API_KEY: &\'static str = "%";'],
    ['a.c', 'char password[] = "%";'],
    ['a.c', '#define API_KEY "%"'],
    ['a.cs', 'string password = @"%";'],
    ['a.go', 'jwtKey := []byte("%")'],
    ['a.r', 'password <- "%"'],
    ['a.py', 'password = """%"""'],
    ['a.py', "os.getenv('SECRET_KEY', '%')"],
    ['a.js', "const word = process.env.DB_PASSWORD || '%';"],
    ['a.js', 'const apiKey =\n  "%";'],
    ['a.js', 'if (password === "%") open();'],
    ['a.php', "define('DB_PASSWORD', '%');"],
    ['a.sql', "CREATE USER app WITH PASSWORD '%';"],
    ['a.xml', '<password>%</password>'],
    ['web.config', '<add key="ApiKey" value="%" />'],
    ['pod.yml', '- name: DB_PASSWORD\n  value: %'],
    ['Dockerfile', 'ENV DB_PASSWORD %'],
    ['a.sh', 'mysql --password % app'],
  ])('hides the secret in %s: %j', (path, line) => {
    expect(maskSecrets(line.replace('%', secret), [], path)).toBe(line.replace('%', '[masked]'));
  });

  it.each([
    ['package.json', '"jsonwebtoken": "^9.0.2-beta1"'],
    ['values.yml', 'existingSecret: postgres-db-auth'],
    ['a.cpp', 'auto renderPass = "GBufferOpaque";'],
    ['a.ts', 'password: "varchar(255)"'],
    ['a.ts', 'const shown = ok ? password : "anonymous";'],
    ['a.ts', 'const columns = ["password", "createdAtMillis"];'],
    ['a.ts', 'if (typeof password === "undefined") return;'],
    ['a.py', 'PASSWORD = "django.contrib.auth.hashers.Argon2"'],
    ['a.yml', 'password:\n  "minimum": 8'],
  ])('leaves the code in %s: %j', (path, line) => expect(maskSecrets(line, [], path)).toBe(line));
});
