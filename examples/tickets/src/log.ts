export function log(message: string): void {
  console.log(`${new Date().toISOString()} ${message}`);
}

export function logError(message: string, error: unknown): void {
  console.error(`${new Date().toISOString()} ${message}\n${error instanceof Error ? error.stack : error}`);
}
