# `npm run installers` builds for the system and processor that it runs on, as the addons are native.
appId: org.hemline.app
productName: Hemline
copyright: The Hemline authors
artifactName: ${productName}-${version}-${os}-${arch}.${ext}
directories:
  output: installers
  buildResources: main/package
icon: main/package/icon.png
beforePack: ./main/package/before-pack.js
afterPack: ./main/package/after-pack.js
publish: null
# Every addon is Node-API, so one build serves Node and Electron.
npmRebuild: false

files:
  - dist/bin
  - dist/renderer
  - dist/pipeline.schema.json
  - examples/sentences.jsonl
  - app/**/*.py
  - native/build/Release/hemline.node
  - '!**/*.{map,ts,mts,cts}'
  - '!**/node_modules/{@types/*,@webgpu/types,core-js}/*'
  - '!**/node_modules/@alexanderolsen/*/dist/*.worklet.js'
  - '!**/node_modules/@tensorflow/!(tfjs-node-gpu)/!(dist|package.json|LICENSE*)'
  - '!**/node_modules/@tensorflow/!(tfjs-node-gpu)/dist/!(*.node.js|*.wasm)'
  - '!**/node_modules/@tensorflow/tfjs-node-gpu/!(deps|dist|lib|package.json)'
  - '!**/node_modules/@tensorflow/tfjs-node-gpu/**/*{.h,.lib,_test.js}'
  # On Windows its installer leaves a second copy of the library here.
  - '!**/node_modules/@tensorflow/tfjs-node-gpu/lib/!(napi-v8)'
  - '!**/node_modules/@julusian/jpeg-turbo/{src,CMakeLists.txt}'
  - '!**/node_modules/@julusian/jpeg-turbo/prebuilds/!(jpeg-turbo-${platform}-${arch})'
  - '!**/node_modules/tokenizers/tokenizers.!(${platform}-${arch}*).node'
  - '!**/node_modules/{tokenizers/*-musl.node,@duckdb/*-musl/*,@antoniomuso/*-musl/*,@img/*musl*/**}'
  # Jinja, and the little that is used of the Hub's client, are in dist/bin.
  - '!**/node_modules/{@huggingface/*,gearhash-jit,undici/docs}/**'
  # So are the readers of workbooks, XML and BMP.
  - '!**/node_modules/{@rgrove/parse-xml,bmp-ts,read-excel-file,fflate,saxen,unzipper-esm,worker-f,node-int64}/**'
  # sharp's sources, and its second build, as ES modules.
  - '!**/node_modules/sharp/{src,install,dist/*.mjs}'
  # A model for enhancing speech.
  - '!**/node_modules/@wasm-audio-decoders/opus-ml/**'
  # The audio decoders' bundles for browsers.
  - '!**/node_modules/{@wasm-audio-decoders/*,*opus-decoder}/dist/**'
  # tfjs uses no threads under Node.
  - '!**/node_modules/@tensorflow/*/dist/*-threaded-simd.wasm'
  # Coverage reports, tests, notes and other files that are not needed at run time.
  - '!**/node_modules/seedrandom/coverage/**'

asar:
  smartUnpack: false
asarUnpack:
  # The system loads these, and Python runs one of the scripts.
  - '**/*.{node,so,so.*,dll,dylib,py}'
  - '**/node_modules/@tensorflow/tfjs-node-gpu/deps/**'
  # Under the LGPL, a user must be able to replace these.
  - '**/node_modules/{mpg123-decoder,codec-parser,@img/sharp-*}/**'
extraResources:
  - LICENSE

# Jobs run in a utility process and commands in the main one, so nothing needs the binary to act as
# plain Node.
electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # There are no cookies, and under an ad hoc signature macOS would ask for the Keychain at each update.
  enableCookieEncryption: false

# Windows makes Hemline the default for each of these, so CSV and JSON are not among them.
fileAssociations:
  - ext: jsonl
    name: Hemline.jsonl
    description: JSON Lines
    mimeType: application/jsonl
    role: Viewer
    rank: Alternate
  - ext: ndjson
    name: Hemline.ndjson
    description: JSON Lines
    mimeType: application/x-ndjson
    role: Viewer
    rank: Alternate
  - ext: parquet
    name: Hemline.parquet
    description: Parquet
    mimeType: application/vnd.apache.parquet
    role: Viewer
    rank: Alternate
  - ext: arrow
    name: Hemline.arrow
    description: Arrow
    mimeType: application/vnd.apache.arrow.file
    role: Viewer
    rank: Alternate
  - ext: tfrecord
    name: Hemline.tfrecord
    description: TFRecord
    mimeType: application/x-tfrecord
    role: Viewer
    rank: Alternate

linux:
  target: [AppImage, deb]
  executableName: hemline
  syncDesktopName: true
  category: Development
  maintainer: The Hemline authors
  mimeTypes: [text/csv, application/json]
appImage:
  # By default its desktop entry always passes --no-sandbox.
  executableArgs: []

win:
  target: nsis
  extraResources:
    - { from: main/package/bin/hemline.cmd, to: bin/hemline.cmd }
nsis:
  oneClick: false
  # File associations need it.
  perMachine: true
  allowToChangeInstallationDirectory: true

mac:
  target: dmg
  category: public.app-category.developer-tools
  minimumSystemVersion: '13.0'
  # Ad hoc, as Apple silicon runs nothing unsigned. The default entitlements let it load any library.
  identity: '-'
  extraResources:
    - { from: main/package/bin/hemline, to: bin/hemline }
