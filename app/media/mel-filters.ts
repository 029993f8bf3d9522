// The constant matrices of a log-mel spectrogram, as tf.signal defines them.

/** The periodic Hann window. For an odd length tf.signal's is the symmetric one. */
export function hannWindow(length: number): Float32Array {
  const period = length % 2 === 0 ? length : length - 1;
  return new Float32Array(length).map((_, at) => 0.5 - 0.5 * Math.cos((2 * Math.PI * at) / period));
}

function toMel(hertz: number): number {
  return 1127 * Math.log1p(hertz / 700);
}

/** `bins` by `bands`: triangles that are evenly spaced on the HTK mel scale. The first bin has no weight. */
export function melWeights(
  bins: number,
  bands: number,
  rate: number,
  low: number,
  high: number,
): Float32Array {
  const step = (toMel(high) - toMel(low)) / (bands + 1);
  return new Float32Array(bins * bands).map((_, at) => {
    const [bin, band] = [Math.floor(at / bands), at % bands];
    const mel = toMel((bin * rate) / 2 / (bins - 1));
    return bin === 0 ? 0 : Math.max(0, 1 - Math.abs((mel - toMel(low)) / step - (band + 1)));
  });
}

/** `length` by `size / 2 + 1`: one half of the Fourier transform of a frame that is padded to `size`. */
export function fourierWeights(
  length: number,
  size: number,
  wave: (angle: number) => number,
): Float32Array {
  const bins = size / 2 + 1;
  return new Float32Array(length * bins).map((_, at) =>
    wave((2 * Math.PI * ((Math.floor(at / bins) * (at % bins)) % size)) / size),
  );
}
