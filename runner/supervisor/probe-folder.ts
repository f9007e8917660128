/**
 * Within `folders.files`: where probes, which are loaded into a service's processes, meet the supervisor.
 * A probe listens on a unix socket to be asked a question, and leaves records, which outlive its process.
 */
export const probeFolders = { sockets: "probes", records: "records" } as const;
