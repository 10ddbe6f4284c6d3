// The build makes an archive its bytes (see scripts/build/site.ts).
declare module "*.eliza-agent" {
  const bytes: Uint8Array;
  export default bytes;
}
