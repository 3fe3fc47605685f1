import { readPackageFile } from '../../store/install.ts';

export function pageAsset(name: 'page.js' | 'page.css'): string {
  return readPackageFile('dist', 'web', name);
}
