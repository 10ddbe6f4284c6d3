// The page's policy demands Trusted Types, so no string can become markup or script. Its two workers need their addresses let through.
interface Policies {
  createPolicy(name: string, rules: { createScriptURL(url: string): string | null }): unknown;
}

(window as { trustedTypes?: Policies }).trustedTypes?.createPolicy("default", {
  createScriptURL: (url) => (url.startsWith("blob:") || url === "service-worker.js" ? url : null),
});
