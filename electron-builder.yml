appId: org.hemline.app
productName: Hemline
files:
  - dist/bin
  - dist/renderer
  - examples
  - app/write/loader.py
  - native/build/Release/hemline.node
asarUnpack:
  - native/build/Release/hemline.node
# Jobs run in a utility process, so nothing needs the binary to act as plain Node.
electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  enableCookieEncryption: true
