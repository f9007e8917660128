import type { Service } from "./service.ts";

/** The snapshot from before a service had data. A preset has its first at a build that uses it. */
export const blankSnapshotOf = ({ spec }: Service): string => (spec.preset ? "install" : "launch");

interface Parcel {
  service: string;
  root: string;
  archive: Buffer;
}

/** What services at rest have written since they were built, or why that cannot be had. */
export async function packData(services: Service[]): Promise<Parcel[] | string> {
  const parcels: Parcel[] = [];
  for (const service of services) {
    for (const root of await service.supervisor.dataRoots()) {
      const archive = await service.supervisor.dataSince(blankSnapshotOf(service), root);
      if (!archive) return `The data of the service ${service.spec.name} is over the limit of 20 MiB, compressed`;
      if (archive.length > 0) parcels.push({ service: service.spec.name, root, archive });
    }
  }
  return parcels;
}

export async function layData(parcels: Parcel[], services: Service[]): Promise<void> {
  for (const { service, root, archive } of parcels) {
    const heir = services.find(({ spec }) => spec.name === service)?.supervisor;
    if ((await heir?.dataRoots())?.includes(root)) await heir?.layData(root, archive);
  }
}
