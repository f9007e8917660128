import { z } from "zod";

export interface SpawnRequest {
  command: string;
  /** Relative to the app's folder. */
  dir: string;
  env: Record<string, string>;
  stdin?: string;
  /** The command is only words and quotes, and no shell reads it. */
  direct?: boolean;
}

/** Makes an image's own files the app's. */
export interface ContainerSetup {
  workdir: string;
  /** More folders that snapshots cover. */
  data: string[];
  /** For each of the pod's mounts: what of the source fills it, if anything. */
  mounts: (string | null)[];
  /** The user is the one that the image expects, and so has a home. */
  keepsHome: boolean;
}

export interface LaidFile {
  /** Relative to the app's folder. */
  path: string;
  /** Without it, the file is removed. */
  base64?: string;
}

export const foldersSchema = z.object({ app: z.string(), home: z.string(), tmp: z.string(), files: z.string() });
export type Folders = z.infer<typeof foldersSchema>;

export const exitSchema = z.object({ code: z.int().nullable(), signal: z.string().max(20).nullable() });
export type Exit = z.infer<typeof exitSchema>;

const stamp = { seq: z.int(), time: z.number(), process: z.int() };

export const eventSchema = z.discriminatedUnion("type", [
  z.object({
    ...stamp,
    type: z.literal("output"),
    stream: z.enum(["stdout", "stderr"]),
    text: z.string(),
    /** How much the process had printed before this, so that a reader sees what was dropped. */
    offset: z.int(),
  }),
  z.object({ ...stamp, type: z.literal("exit"), exit: exitSchema }),
]);
export type ProcessEvent = z.infer<typeof eventSchema>;
