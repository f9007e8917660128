/** A request as production saw it. */
export interface RawRequest {
  method: string;
  /** A path with its query, or a whole URL. */
  target?: string;
  /** The route that took it, as the app's framework writes it. */
  template?: string;
  /** Absent when there was no reply, or none was recorded. */
  status?: number;
  body?: string;
  contentType?: string;
  service?: string;
}

export interface RawException {
  type?: string;
  message?: string;
  stack: string;
}

/** What one source holds, personal values and all. Only the scrubber may pass any of it on. */
export interface Recording {
  requests: RawRequest[];
  exceptions: RawException[];
  /** Such as "3 lines not understood". */
  leftOut: string[];
}

/** A place that telemetry comes from. Its errors are for the user, and quote nothing that it holds. */
export interface Feed {
  label: string;
  read(): Promise<Recording>;
}

export const isMethod = (text: string): boolean => /^(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)$/.test(text);

export const statusOf = (value: unknown): number | undefined =>
  /^[1-5]\d\d$/.test(String(value)) ? Number(value) : undefined;
