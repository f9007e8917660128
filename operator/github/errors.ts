/** GitHub has understood the request, and says no. */
export class GitHubRefusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Asking again would not help. A 403 is not final, since a permission can be granted. */
export const isFinal = (error: unknown): boolean => error instanceof GitHubRefusal && error.status !== 403;

export function ifNotFound(error: unknown): undefined {
  if (error instanceof GitHubRefusal && [404, 410].includes(error.status)) return undefined;
  throw error;
}
