declare module "gltf-validator" {
  interface Report {
    issues: { messages: { code: string; severity: number }[] };
  }
  const validator: { validateBytes(bytes: Uint8Array, options: { maxIssues: number }): Promise<Report> };
  export default validator;
}
