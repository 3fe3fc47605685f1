const SNIFFED_BYTES = 8192;

function utf16Encoding(bytes: Uint8Array): 'utf-16le' | 'utf-16be' | null {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  // With no byte order mark, Latin text in UTF-16 shows as a zero in every other byte.
  const sample = bytes.subarray(0, SNIFFED_BYTES);
  const zerosAt = (parity: number): number => sample.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  if (bytes.length % 2 === 1 || !sample.includes(0)) return null;
  const even = zerosAt(0);
  const odd = zerosAt(1);
  if (odd > sample.length / 4 && even < odd / 16) return 'utf-16le';
  if (even > sample.length / 4 && odd < even / 16) return 'utf-16be';
  return null;
}

// Node 20 decodes windows-1252 as Latin-1, which leaves these 32 characters as controls.
const WINDOWS_1252_FROM_0X80 = '€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ';

function decodeBytes(bytes: Uint8Array): string {
  const wide = utf16Encoding(bytes);
  if (wide) return new TextDecoder(wide).decode(bytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    const lossy = new TextDecoder().decode(bytes);
    // A sound multi-byte character means UTF-8 with a damaged spot, not another encoding.
    if (/[\u0080-\ufffc]/.test(lossy)) return lossy;
    return new TextDecoder('latin1')
      .decode(bytes)
      .replace(/[\u0080-\u009f]/g, (control) => WINDOWS_1252_FROM_0X80.charAt(control.charCodeAt(0) - 0x80));
  }
}

/** UTF-8, UTF-16 or Windows-1252 as text with LF line ends and no byte order mark. Null when it is binary. */
export function decodeText(bytes: Uint8Array): string | null {
  const text = decodeBytes(bytes);
  if (text.includes('\0')) return null;
  return text.replace(/^\ufeff+/, '').replace(/\r\r\n|\r\n?/g, '\n');
}
