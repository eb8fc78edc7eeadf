// What the dashboard reads of the HTTP API.
declare namespace Api {
  interface Failure { errorCode: string; message: string; retryHint: string }
  interface Artifact { kind: string; label: string; mimeType: string; sizeBytes: number }
  interface Observation { code: string; detail?: string; count: number; first: string; last: string }
  interface Event { seq: number; at: string; event: string; detail: string }
  interface Check { name: string; status: string; message: string; advice: string }
  interface Lease { id: string; targetId: string; sessionId: string; vendor: string; state: string; since: string; liveness: string }
  interface Service { node: string; sites: string[]; chromeRunning: boolean }
  interface Related { thread: Session[]; beside: Session[] }
  interface Session {
    sessionId: string; state: string; vendor: string; createdAt: string; artifacts: Artifact[]; warnings: string[];
    prompt?: string; title?: string; label?: string; url?: string; model?: string; effort?: string; tool?: string; account?: string; node?: string;
    answerText?: string; partialText?: string; characters?: number; evidence?: { source: string };
    parent?: string; predecessor?: string; successor?: string; unsent?: boolean;
    deadline?: string; endedAt?: string; observations?: Observation[]; error?: Failure;
  }
}

declare var trustedTypes: { createPolicy(name: string, rules: { createHTML(html: string): string }): { createHTML(html: string): string } } | undefined;

// What it uses of the libraries in assets/lib.
declare var katex: { render(tex: string, into: HTMLElement, options: object): void };
interface Highlighter { getLanguage(name: string): unknown; highlight(code: string, options: { language: string; ignoreIllegals: boolean }): { value: string } }
