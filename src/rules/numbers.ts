/** Room for a list of 32-bit numbers, with whatever it held before. A buffer of its own for each list costs more than filling it. */
export function roomForNumbers(length: number): Int32Array {
  const { buffer, byteOffset } = Buffer.allocUnsafe(length * 4);
  return new Int32Array(buffer, byteOffset, length);
}
