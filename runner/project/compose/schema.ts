import { z } from "zod";

const text = z.string();
const texts = z.array(text);
const words = z.union([texts, text]);
const pairs = z.union([texts, z.record(text, text.nullable())]);
const other = z.unknown().optional();
const fileUse = z.union([
  text,
  z.object({ source: text, target: text.optional(), uid: other, gid: other, mode: other }),
]);

export const buildSchema = z.object({
  context: text.optional(),
  dockerfile: text.optional(),
  target: text.optional(),
  args: pairs.optional(),
});

/** The keys of a compose service that are honoured. Every scalar is read as text, as it is after interpolation. */
export const serviceSchema = z.object({
  image: text.optional(),
  build: z.union([text, buildSchema]).optional(),
  entrypoint: words.optional(),
  command: words.optional(),
  working_dir: text.optional(),
  user: text.optional(),
  environment: pairs.optional(),
  env_file: z
    .union([z.array(z.union([text, z.object({ path: text, required: text.optional(), format: other })])), text])
    .optional(),
  ports: z
    .array(
      z.union([
        text,
        z.object({
          target: text,
          published: text.optional(),
          protocol: text.optional(),
          host_ip: other,
          mode: other,
          name: other,
          app_protocol: other,
        }),
      ]),
    )
    .optional(),
  expose: texts.optional(),
  depends_on: z
    .union([texts, z.record(text, z.object({ condition: text.optional(), required: text.optional(), restart: other }))])
    .optional(),
  links: texts.optional(),
  healthcheck: z
    .object({
      test: words.optional(),
      disable: text.optional(),
      interval: other,
      timeout: other,
      retries: other,
      start_period: other,
      start_interval: other,
    })
    .optional(),
  volumes: z
    .array(
      z.union([
        text,
        z.object({
          target: text,
          type: text.optional(),
          source: text.optional(),
          read_only: other,
          bind: other,
          volume: other,
          tmpfs: other,
          consistency: other,
        }),
      ]),
    )
    .optional(),
  tmpfs: words.optional(),
  secrets: z.array(fileUse).optional(),
  configs: z.array(fileUse).optional(),
  container_name: text.optional(),
  hostname: text.optional(),
  networks: z.union([texts, z.record(text, z.unknown())]).optional(),
  profiles: texts.optional(),
  extends: z.union([text, z.object({ service: text, file: text.optional() })]).optional(),
  privileged: text.optional(),
  use_api_socket: text.optional(),
});
export type WrittenService = z.infer<typeof serviceSchema>;

const ignoredFor = {
  "a service that ends is a finding, and is not started again": "restart",
  "a side has one copy of each service, sized by resources in trialrun.yaml":
    "deploy scale cpus cpu_count cpu_percent cpu_period cpu_quota cpu_rt_period cpu_rt_runtime cpu_shares cpuset mem_limit mem_reservation mem_swappiness memswap_limit oom_kill_disable oom_score_adj pids_limit shm_size ulimits blkio_config storage_opt",
  "the sandbox decides what a container may do":
    "cap_add cap_drop security_opt sysctls devices device_cgroup_rules gpus group_add ipc pid uts userns_mode cgroup cgroup_parent runtime isolation read_only credential_spec",
  "a side is one network, with the gateway as its name server":
    "network_mode dns dns_opt dns_search domainname extra_hosts external_links mac_address",
  "services share no files": "volumes_from",
  "Trialrun starts and stops the processes itself":
    "init tty stdin_open attach stop_signal stop_grace_period post_start pre_stop logging",
  "images are pulled for the cluster's platform, when they are needed": "platform pull_policy pull_refresh_after",
  "only Docker and its tools read it": "labels label_file annotations develop provider models",
};

/** The other keys of a compose service, each with the reason why it is not honoured. */
export const ignoredKeys = new Map(
  Object.entries(ignoredFor).flatMap(([reason, keys]) => keys.split(" ").map((key) => [key, reason] as const)),
);
