// Code that a package holds in compiled form, and that its own licence files do not cover.

/** @type {Partial<Record<string, {name: string, license: string, notice: string}[]>>} */
export const COMPILED_IN = {
  '@julusian/jpeg-turbo': [
    {
      name: 'libjpeg-turbo',
      license: 'IJG AND BSD-3-Clause',
      notice:
        'Copyright (C) D. R. Commander and others\n' +
        'This software is based in part on the work of the Independent JPEG Group.',
    },
  ],
  '@nozbe/simdjson': [
    {
      name: "PyTorch's detection of instruction sets",
      license: 'BSD-3-Clause',
      notice:
        'Copyright (c) 2014- Facebook, Inc; 2012-2014 Deepmind Technologies; 2011-2013 NYU;\n' +
        '2001-2014 Idiap Research Institute; 2006-2012 NEC Laboratories America',
    },
    { name: 'Grisu2', license: 'MIT', notice: 'Copyright (c) 2009 Florian Loitsch' },
  ],
  '@tensorflow/tfjs-backend-wasm': [
    {
      name: 'XNNPACK',
      license: 'BSD-3-Clause',
      notice: 'Copyright (c) Facebook, Inc. and its affiliates\nCopyright 2019 Google LLC',
    },
  ],
  '@wasm-audio-decoders/common': [
    { name: 'puff', license: 'Zlib', notice: 'Copyright (C) 2002-2013 Mark Adler' },
  ],
  '@wasm-audio-decoders/flac': [
    {
      name: 'libFLAC',
      license: 'BSD-3-Clause',
      notice: 'Copyright (C) 2000-2009 Josh Coalson\nCopyright (C) 2011-2023 Xiph.Org Foundation',
    },
  ],
  '@wasm-audio-decoders/ogg-vorbis': [
    {
      name: 'libvorbis and libogg',
      license: 'BSD-3-Clause',
      notice: 'Copyright (c) 2002-2020 Xiph.org Foundation',
    },
  ],
  'opus-decoder': [
    {
      name: 'libopus',
      license: 'BSD-3-Clause',
      notice: 'Copyright 2001-2023 Xiph.Org, Skype Limited, Octasic and other contributors',
    },
  ],
  'mpg123-decoder': [
    {
      name: 'mpg123',
      license: 'LGPL-2.1-only',
      notice:
        'Copyright the mpg123 project, https://mpg123.org\n' +
        'The repository of mpg123-decoder has its source and the scripts that build it.',
    },
  ],
};
