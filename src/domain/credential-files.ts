import { isCodePath } from './material/file-kinds.ts';

const CREDENTIAL_NAMES = [
  /^\.env|\.env$|\.env\.(?:local|dev|development|prod|production|staging|test|bak|old|orig)$/,
  /^\.dev\.vars/,
  /^id_(?:rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)|_(?:rsa|dsa|ecdsa|ed25519)$|^ssh_host_\w{1,16}_key$/,
  /\.(?:pem|key|p8|p12|pfx|pkcs12|ppk|jks|keystore|keytab|kdbx|gpg|ovpn|tfvars|tfvars\.json|tfstate|kubeconfig)$/,
  /^[._](?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|boto|vault-token|my\.cnf|claude\.json)$/,
  /^\.?(?:credentials?|secrets?)\.(?:json|ya?ml|toml|ini|xml|csv|txt|properties|tfrc\.json)$/,
  /^(?:\.credentials|\.secrets?|kubeconfig|application_default_credentials\.json)$/,
  /^(?:client_secret|service[-_]?account)[\w.-]{0,120}\.json$/,
];

const CREDENTIAL_DIRECTORIES = /\/(?:\.ssh|\.gnupg|\.aws|\.azure|\.config\/gcloud)\//;
const CREDENTIAL_PLACES =
  /\/(?:\.kube\/config|\.docker\/config\.json|\.git\/config|\.config\/gh\/hosts\.yml|\.(?:cargo|gem)\/credentials|\.(?:codex|composer)\/auth\.json|\.gemini\/oauth_creds\.json)$/;

/** What editors and people add to the name of a copy. */
const COPY_SUFFIX = /(?:~|\.(?:bak|backup|old|orig|save|swp))$/;

/** Whether a path, relative or absolute, names a file that is kept for the secrets in it. */
export function isCredentialPath(path: string): boolean {
  // Windows opens "KEY.PEM. " and "key.pem::$DATA" as key.pem.
  const normal = `/${path.toLowerCase().replaceAll('\\', '/')}`.replace(/::\$data$/, '').replace(/[. ]{1,16}$/, '');
  const name = normal.slice(normal.lastIndexOf('/') + 1).replace(COPY_SUFFIX, '');
  // Projects keep their deployment scripts and pipelines in .aws/ and .azure/.
  if (CREDENTIAL_DIRECTORIES.test(normal) && !isCodePath(name) && !/\.ya?ml$/.test(name)) return true;
  return CREDENTIAL_PLACES.test(normal) || CREDENTIAL_NAMES.some((pattern) => pattern.test(name));
}
