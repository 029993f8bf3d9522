// The environment variables that TensorFlow and CUDA take their settings from.

const DEFAULTS = {
  // Otherwise TensorFlow takes all of the GPU's memory at once.
  TF_FORCE_GPU_ALLOW_GROWTH: 'true',
  TF_CPP_MIN_LOG_LEVEL: '3',
  // From Ampere on, TF32 rounds the inputs of dense layers and convolutions to about three digits.
  NVIDIA_TF32_OVERRIDE: '0',
};

/** Hemline's values for the variables that the user has not set. */
export function tensorflowDefaults(): Record<string, string> {
  return Object.fromEntries(Object.entries(DEFAULTS).filter(([name]) => !(name in process.env)));
}

/**
 * Runs `work` with those defaults set, and then unsets them, as the process may be someone else's.
 * cuBLAS and cuDNN read theirs only when an op first needs them, so ops run under this too.
 */
export function withTensorflowDefaults<Result>(work: () => Result): Result {
  const added = tensorflowDefaults();
  Object.assign(process.env, added);
  try {
    return work();
  } finally {
    for (const name of Object.keys(added)) delete process.env[name];
  }
}
