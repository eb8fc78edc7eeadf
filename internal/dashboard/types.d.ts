// What the dashboard reads of the HTTP API.
declare namespace Api {
  interface Failure { errorCode: string; message: string; retryHint: string }
  interface Artifact { kind: string; label: string; mimeType: string; sizeBytes: number }
  interface Observation { code: string; detail?: string; count: number; first: string; last: string }
  interface Event { seq: number; at: string; event: string; detail: string }
  interface Check { name: string; status: string; message: string; advice: string }
  interface Lease { id: string; targetId: string; sessionId: string; vendor: string; state: string; since: string; liveness: string }
  interface Session {
    sessionId: string; state: string; vendor: string; createdAt: string; artifacts: Artifact[]; warnings: string[];
    title?: string; label?: string; url?: string; model?: string; effort?: string; tool?: string; account?: string; node?: string;
    answerText?: string; partialText?: string; characters?: number; evidence?: { source: string };
    parent?: string; predecessor?: string; successor?: string; unsent?: boolean;
    deadline?: string; endedAt?: string; observations?: Observation[]; error?: Failure;
  }
}

declare var trustedTypes: { createPolicy(name: string, rules: { createHTML(html: string): string }): { createHTML(html: string): string } } | undefined;
