declare module "*.bvh" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
declare module "*.glb" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
declare module "*.moves" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
